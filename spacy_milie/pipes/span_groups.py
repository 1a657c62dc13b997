"""The spans of a group that lie in one sentence, without a scan of the group for each."""

from bisect import bisect_left
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

# For each document: the key, the last sentence's start, and the group's sorted bounds.
_SORTED: WeakKeyDictionary[Doc, tuple[str, int, list[tuple[int, int]]]] = WeakKeyDictionary()


def spans_within(sentence: Span, key: str) -> list[Span]:
    doc = sentence.doc
    if key not in doc.spans:
        raise ValueError(f"doc.spans has no group {key!r}, only {list(doc.spans)}.")
    known_key, last_start, bounds = _SORTED.get(doc, ("", 0, []))
    # Sentences come in order, so a step back begins a new run, before which spans may have changed.
    if known_key != key or sentence.start <= last_start:
        bounds = sorted({(span.start, span.end) for span in doc.spans[key]})
    _SORTED[doc] = key, sentence.start, bounds
    first, last = (bisect_left(bounds, (edge, 0)) for edge in (sentence.start, sentence.end))
    return [doc[start:end] for start, end in bounds[first:last] if start < end <= sentence.end]
