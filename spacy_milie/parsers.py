"""The spaCy pipeline to put before the pipe, for a language."""

import spacy
from spacy.language import Language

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
