"""Put pipelines together: a language's parser, and the pipe after it."""

from pathlib import Path
from typing import cast

import spacy
from spacy.language import Language

from .pipes.milie import Milie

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


def load_parser(lang: str) -> Language:
    """The language's parser if it is installed, else a blank pipeline."""
    name = installed_parser(lang)
    return spacy.load(name, exclude=["ner", "lemmatizer"]) if name else spacy.blank(lang)


def add_milie(nlp: Language, **settings: Path | str | float | None) -> Language:
    """Add the pipe with the settings that are not `None`; a pipe that is there keeps its own."""
    config = {
        name: str(value) if isinstance(value, Path) else value
        for name, value in settings.items()
        if value is not None
    }
    if "milie" not in nlp.pipe_names:
        nlp.add_pipe("milie", config=config)
    elif config:
        raise ValueError(f"This pipeline has a milie pipe already; leave out {', '.join(config)}.")
    return nlp


def milie_pipe(nlp: Language) -> Milie:
    if "milie" not in nlp.pipe_names:
        raise ValueError(f"This pipeline has no milie pipe, only {nlp.pipe_names}.")
    return cast(Milie, nlp.get_pipe("milie"))
