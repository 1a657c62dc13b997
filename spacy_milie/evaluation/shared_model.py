"""Pipelines of any language and settings round one loaded model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..pipelines import add_milie, installed_parser, load_parser, milie_pipe
from ..pipes.milie import Milie

_parser = cache(load_parser)


class SharedModel:
    def __init__(self, pipe: Milie) -> None:
        pipe.load()
        self.pipe = pipe

    @classmethod
    def from_weights(cls, **settings: Path | None) -> "SharedModel":
        return cls(milie_pipe(add_milie(spacy.blank("xx"), **settings)))

    def pipeline(
        self, lang: str, *, parse: bool = True, entities: bool = False, **settings: Any
    ) -> Language:
        """Parsers are loaded once, so a pipeline holds until the next of its language is made."""
        nlp = add_milie(_parser(lang, entities=entities) if parse else spacy.blank(lang))
        pipe = milie_pipe(nlp)
        pipe.model, pipe.settings = self.pipe.model, replace(self.pipe.settings, **settings)
        return nlp

    def pipelines(self, lang: str, **settings: Any) -> Iterator[tuple[str, Language]]:
        """With the language's parser if it is installed, and then with none."""
        if parser := installed_parser(lang):
            yield parser, self.pipeline(lang, **settings)
        yield "none", self.pipeline(lang, parse=False, **settings)
