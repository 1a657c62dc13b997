"""Cut documents into parts, and gather parts into batches, so that memory stays level."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..pipes.layout import find_quotations
from .documents import Document
from .prose import Prose

LONGEST_PART = 40_000
_BATCH_CHARACTERS = 40_000
_BATCH_PARTS = 1000

_ENDING = r"(?<=[.!?。！？؟\]\"”»])"
# From best to worst. The first two keep a list with its lead-in.
_CUTS = [
    re.compile(rf"{_ENDING}[^\S\n]*\n\s*\n(?=[^\W\d]|#)"),
    re.compile(rf"{_ENDING}[^\S\n]*\n(?=[^\Wa-z\d])"),
    re.compile(r"(?<=[^\WA-Z]{4}[.!?؟])\s+(?=[^\Wa-z\d])|(?<=[。！？])"),
    re.compile(r"\n"),
    re.compile(r"\s"),
]
_LINE = re.compile(r"[^\r]+|\r(?!\n)")


class Part(NamedTuple):
    doc_id: str
    opens: bool  # whether it is its document's first
    prose: Prose
    stored: bytes | None


def cut_parts(document: Document, *, verbatim: bool) -> Iterator[Part]:
    """Unless `verbatim`, line ends become line feeds, so that they cannot sway the parser."""
    text = document.text
    if document.stored:
        yield Part(document.id, True, Prose.verbatim(text), document.stored)
        return
    if document.is_markdown:
        from .markdown import read_markdown

        prose = read_markdown(text)
    elif "\r" in text and not verbatim:
        lines = [(line.start(), line[0].replace("\r", "\n")) for line in _LINE.finditer(text)]
        prose = Prose.from_pieces(text, lines)
    else:
        prose = Prose.verbatim(text)
    start = 0
    while len(prose.text) - start > LONGEST_PART:
        end = start + _best_cut(prose.text[start : start + LONGEST_PART])
        yield Part(document.id, not start, prose.cut(start, end), None)
        start = end
    yield Part(document.id, not start, prose.cut(start, len(prose.text)), None)


def make_batches(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Every engine gets the same batches, and so the same rounding and the same rows."""
    batch: list[Part] = []
    size = 0
    for part in parts:
        batch.append(part)
        size += len(part.prose.text)
        if size >= _BATCH_CHARACTERS or len(batch) == _BATCH_PARTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _best_cut(text: str) -> int:
    quotations = find_quotations(text)
    for pattern in _CUTS:
        for cut in reversed([match.end() for match in pattern.finditer(text, len(text) // 4)]):
            if not any(start < cut <= end for start, end in quotations):
                return cut
    return len(text)
