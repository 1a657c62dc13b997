"""The model's input: the words of one sentence, or of one window on a long sentence."""

from dataclasses import dataclass, field

from ..decoding.protocol import Ints, Proposal

# The columns of `Passage.features`.
START, END, TOKEN, DEP, POS, HEAD, QUOTED = range(7)


@dataclass(slots=True)
class Passage:
    doc_index: int
    words: list[str]
    # A row per word: its character range, spaCy token, dependency tag and part of speech (0 if
    # there is none), the position of its head from 1 (0 if that is unknown or outside), and
    # whether it stands in a quotation.
    features: Ints
    sent: tuple[int, int]
    # Words before this position are context, whose own triples another passage gives.
    first_own: int = 1
    # Likewise the words from this position on.
    end_own: int = 1 << 30
    is_question: bool = False
    proposals: list[Proposal] = field(default_factory=list)
