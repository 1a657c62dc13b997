"""Take the slots that a user or a proposer supplies, and place them in passages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from spacy.tokens import Doc, Span

from ..decoding.protocol import Proposal
from ..models.passage import END, START, Passage
from .passages import DocWords

SLOTS = ("subject", "predicate", "object")

Spans = Mapping[str, Span]
Proposer = Callable[[Span], Iterable[Spans]]


def ask_proposer(proposer: Proposer, docs: Sequence[DocWords], passages: list[Passage]) -> None:
    for (index, sent), group in groupby(passages, lambda p: (p.doc_index, p.sent)):
        doc, windows = docs[index].doc, list(group)
        sentence = doc.char_span(*sent, alignment_mode="expand")
        assert sentence is not None
        for spans in proposer(sentence):
            if check_proposal(spans) is not doc:
                raise ValueError("A proposer must give spans of the sentence's own document.")
            place_proposal(spans, windows)


def check_proposal(spans: Spans) -> Doc:
    """The document of the spans."""
    if not isinstance(spans, Mapping) or len(spans) not in (1, 2) or not set(spans) <= set(SLOTS):
        raise ValueError(f"Give one or two of {', '.join(SLOTS)}, not {spans!r:.200}.")
    doc = None
    for name, span in spans.items():
        if not isinstance(span, Span) or not span.text.strip():
            raise ValueError(f"The {name} must be a Span with words, not {span!r:.80}.")
        if doc is not None and span.doc is not doc:
            raise ValueError("The two spans must be of one document.")
        doc = span.doc
    assert doc is not None
    return doc


def place_proposal(spans: Spans, passages: Iterable[Passage]) -> None:
    """In the first passage that shows all of it; a proposal across sentences is in none."""
    offsets = tuple(
        (spans[name].start_char, spans[name].end_char) if name in spans else None for name in SLOTS
    )
    for passage in passages:
        starts, ends = passage.features[:, START], passage.features[:, END]
        words = [
            (((starts < pair[1]) & (ends > pair[0])).nonzero()[0] + 1).tolist() if pair else []
            for pair in offsets
        ]
        given = [word for slot in words for word in slot]
        if sum(map(bool, words)) == len(spans) and len(set(given)) == len(given):
            passage.proposals.append(Proposal((words[0], words[1], words[2]), offsets))
            return
