"""Put pipelines together: a language's parser, and the pipe after it."""

from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language

from .pipes.milie import Milie

EXTRACTORS = ("milie", "deepex")
# The shipped weights have seen the tags of these.
PARSERS = {
    "en": "en_core_web_sm",
    "de": "de_core_news_sm",
    "zh": "zh_core_web_sm",
    "es": "es_core_news_md",
    "pt": "pt_core_news_md",
}


def installed_parser(lang: str) -> str | None:
    name = PARSERS.get(lang)
    return name if name and spacy.util.is_package(name) else None


def load_parser(lang: str, *, entities: bool = False) -> Language:
    """The language's parser if it is installed, else a blank pipeline."""
    if name := installed_parser(lang):
        return spacy.load(name, exclude=["lemmatizer"] + ([] if entities else ["ner"]))
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"spaCy cannot read the language {lang!r}: {error}") from error


def add_milie(nlp: Language, **settings: Any) -> Language:
    return add_extractor(nlp, "milie", **settings)


def add_extractor(nlp: Language, extractor: str, **settings: Any) -> Language:
    """Add the pipe with the settings that are not `None`; a pipe that is there keeps its own."""
    config = {
        name: str(value.resolve()) if isinstance(value, Path) else value
        for name, value in settings.items()
        if value is not None
    }
    if extractor not in nlp.pipe_names:
        nlp.add_pipe(extractor, config=config)
    present = nlp.get_pipe_config(extractor)
    # A proposer's config is filled in with its defaults, and so cannot be compared.
    if other := [k for k, v in config.items() if not isinstance(v, dict) and present.get(k) != v]:
        raise ValueError(f"This pipeline has {extractor} already; leave out {', '.join(other)}.")
    return nlp


def milie_pipe(nlp: Language) -> Milie:
    if "milie" not in nlp.pipe_names:
        raise ValueError(f"This pipeline has no milie pipe, only {nlp.pipe_names}.")
    return cast(Milie, nlp.get_pipe("milie"))
