"""Choose the anchor of each slot of a labelled triple."""

from collections.abc import Sequence

from spacy.parts_of_speech import ADP, AUX, DET, PART, PUNCT, VERB

from ..decoding.protocol import EMPTY
from ..words import is_unspaced
from .passage import HEAD, POS, Passage

Slots = tuple[list[int], list[int], list[int]]
Anchors = tuple[int, int, int]


class Ranking:
    """Orders a slot's words by their fitness to be its anchor."""

    def __init__(self, passage: Passage) -> None:
        self._words = ["", *passage.words]
        self._heads, self._tags = ([0, *passage.features[:, c].tolist()] for c in (HEAD, POS))

    def is_sure(self, words: list[int]) -> bool:
        return any(self._heads) or self._is_unspaced(words)

    def __call__(self, words: list[int], slot: int) -> list[int]:
        heads, tags = self._heads, self._tags
        if self._is_unspaced(words):
            # Chinese phrases end in their head, which is surer than a Chinese parse.
            return words if slot == 1 else words[::-1]
        if not any(heads):
            return sorted(words, key=lambda word: len(self._words[word]) < 4)
        if slot == 1:
            return sorted(words, key=lambda w: (tags[w] not in (VERB, AUX), _depth(w, heads)))
        return sorted(words, key=lambda w: (tags[w] in (ADP, DET, PART, PUNCT), _depth(w, heads)))

    def _is_unspaced(self, words: list[int]) -> bool:
        return any(is_unspaced(self._words[word]) for word in words)


def choose_anchors(
    passage: Passage, triples: Sequence[Slots], implied: Sequence[bool]
) -> list[Anchors]:
    """Each slot's head word; where two triples would get one state, a word that parts them."""
    ranked = Ranking(passage)
    taken: dict[Anchors, Slots] = {}
    chosen = []
    for slots, is_implied in zip(triples, implied, strict=True):
        options = [ranked(words, slot) or [EMPTY] for slot, words in enumerate(slots)]
        state = (options[0][0], EMPTY if is_implied else options[1][0], options[2][0])
        if state in taken:
            rival = taken[state]
            # First the words that the rival lacks, then any word of a slot that differs.
            changes = sorted(
                (word in rival[slot], slots[slot] == rival[slot], rank, slot, word)
                for slot in ((0, 2) if is_implied else (0, 1, 2))
                for rank, word in enumerate(options[slot])
            )
            others = (_changed(state, slot, word) for *_, slot, word in changes)
            state = next((other for other in others if other not in taken), state)
        taken.setdefault(state, slots)
        chosen.append(state)
    return chosen


def _changed(state: Anchors, slot: int, word: int) -> Anchors:
    subject, predicate, object_ = (word if i == slot else anchor for i, anchor in enumerate(state))
    return subject, predicate, object_


def _depth(position: int, heads: list[int]) -> int:
    depth = 0
    # Tokens that share a word can make a cycle of words.
    while (position := heads[position]) and depth < len(heads):
        depth += 1
    return depth
