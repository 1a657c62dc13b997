"""Choose the anchor of each slot of a labelled triple."""

from collections.abc import Sequence

from spacy.parts_of_speech import ADP, AUX, DET, PART, PUNCT, VERB

from ..decoding.protocol import EMPTY
from ..words import is_unspaced
from .passage import HEAD, POS, Passage

Slots = tuple[list[int], list[int], list[int]]
Anchors = tuple[int, int, int]


def choose_anchors(
    passage: Passage, triples: Sequence[Slots], implied: Sequence[bool]
) -> list[Anchors]:
    """Each slot's head word; where two triples would get one state, a word that parts them."""
    heads, tags = ([0, *passage.features[:, column].tolist()] for column in (HEAD, POS))
    depths = [_depth(position, heads) for position in range(len(heads))]

    def ranked(words: list[int], slot: int) -> list[int]:
        if any(is_unspaced(passage.words[word - 1]) for word in words):
            # Chinese phrases end in their head, which is surer than a Chinese parse.
            return words if slot == 1 else words[::-1]
        if not any(heads):
            return sorted(words, key=lambda word: len(passage.words[word - 1]) < 4)
        if slot == 1:
            return sorted(words, key=lambda word: (tags[word] not in (VERB, AUX), depths[word]))
        return sorted(words, key=lambda word: (tags[word] in (ADP, DET, PART, PUNCT), depths[word]))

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
