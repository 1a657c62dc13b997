"""The work on one batch, which is the same on every engine."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..models.weights import PACKAGED_WEIGHTS
from ..output.findings import Findings, collect
from ..output.mentions import Mention
from ..pipelines import EXTRACTORS, add_extractor, installed_parser, load_parser
from ..reading.parts import Part


@dataclass(frozen=True)
class Extractor:
    """A recipe until its first batch, so that each worker builds its own pipeline."""

    lang: str
    model: str | Language | None
    name: str
    settings: dict[str, Any] = field(default_factory=dict)
    claims: bool = False
    store: bool = False

    def __post_init__(self) -> None:
        if self.name not in EXTRACTORS:
            raise ValueError(f"The extractor must be one of {', '.join(EXTRACTORS)}.")

    @cached_property
    def nlp(self) -> Language:
        if isinstance(self.model, Language):
            nlp = self.model
        else:
            nlp = spacy.load(self.model) if self.model else load_parser(self.lang, entities=True)
        return add_extractor(nlp, self.name, **self.settings)

    @property
    def parser(self) -> str:
        if isinstance(self.model, Language):
            return f"{self.model.lang}_{self.model.meta['name']}"
        return self.model or installed_parser(self.lang) or "no parser"

    def __reduce__(self) -> tuple[Any, ...]:
        return Extractor, tuple(getattr(self, name) for name in self.__dataclass_fields__)

    def fingerprint(self) -> str:
        """Changes with anything that could change a row."""
        folders = [self.model, self.settings.get("weights"), PACKAGED_WEIGHTS]
        changed = [
            file.stat().st_mtime_ns
            for folder in folders
            if isinstance(folder, str | Path)
            for file in sorted(Path(folder).rglob("*"))
        ]
        pipeline = self.nlp.config.to_str(), self.nlp.meta["version"]
        return repr((version("spacy-milie"), replace(self, model=None), pipeline, changed))

    def __call__(self, batch: list[Part]) -> bytes:
        findings = [
            collect(
                doc, part.doc_id, part.prose, opens=part.opens, claims=self.claims, store=self.store
            )
            for part, doc in zip(batch, self.annotate(batch), strict=True)
        ]
        return srsly.msgpack_dumps([list(part) for part in findings])

    def annotate(self, batch: list[Part]) -> list[Doc]:
        """A stored document keeps its tokens, and if it has sentences, all its annotation."""
        docs = list(map(self._doc, batch))
        annotated = [
            bool(part.stored) and len(doc) > 1 and doc.has_annotation("SENT_START")
            for part, doc in zip(batch, docs, strict=True)
        ]
        others = [name for name in self.nlp.pipe_names if name != self.name]
        streams = {
            done: self.nlp.pipe(
                [doc for doc, state in zip(docs, annotated, strict=True) if state == done],
                disable=others if done else [],
                batch_size=len(batch),
            )
            for done in set(annotated)
        }
        return [next(streams[done]) for done in annotated]

    def _doc(self, part: Part) -> Doc:
        if part.stored:
            return next(
                DocBin(store_user_data=True).from_bytes(part.stored).get_docs(self.nlp.vocab)
            )
        doc = self.nlp.make_doc(part.prose.text)
        doc.user_data["id"] = part.doc_id
        return doc


def unpack(result: bytes) -> list[Findings]:
    parts = (Findings(*fields) for fields in srsly.msgpack_loads(result))
    return [
        part._replace(mentions=[(Mention(*one), Mention(*other)) for one, other in part.mentions])
        for part in parts
    ]
