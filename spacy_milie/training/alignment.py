"""Find where in a sentence the words of a label stand."""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

import regex

from ..words import Range, find_words, is_unspaced, join_ranges

_GAP_COST = 1.0
_BACKWARD_COST = 2.0
_OVERLAP_COST = 3.0
_CASE_COST = 1.5
_CHARACTER_COST = 0.004
_PLACEMENTS_TRIED = 8
# Arabic writes prepositions and pronouns onto a word, so a label may cut there.
_INSIDE_WORD = regex.compile(r"(?V1)[[\p{L}\p{N}]--\p{Arabic}]{2}")


class AlignmentError(ValueError):
    """A label has a word that its sentence lacks."""


class _Placement(NamedTuple):
    cost: float
    ranges: list[Range]


def align_triple(text: str, slots: Mapping[str, str]) -> dict[str, list[Range]]:
    """Place each slot's words: with the fewest gaps, then nearest to the other slots."""
    options = {name: _place(text, words) for name, words in slots.items()}
    main = [name for name in options if name in ("subject", "predicate", "object")]
    together = product(*(options[name] for name in main))
    choices = (dict(zip(main, choice, strict=True)) for choice in together)
    chosen = min(choices, key=_joint_cost)
    verb = chosen["predicate"].ranges if "predicate" in chosen else []
    for name in options.keys() - chosen.keys():
        chosen[name] = min(options[name], key=lambda p: p.cost + _distance(p.ranges, verb))
    return {name: join_ranges(text, chosen[name].ranges) for name in slots}


def align_within(text: str, words: str, within: list[Range]) -> list[Range]:
    """Place words that must be part of an already placed slot."""
    return join_ranges(text, _place(text, words, within)[0].ranges)


def _place(text: str, words: str, within: list[Range] | None = None) -> list[_Placement]:
    """The cheapest placement for each position of the last word, best first."""
    paths = [_Placement(0.0, [])]
    for start, end in find_words(words):
        word = words[start:end]
        extended = []
        for found in _occurrences(text, word, within):
            case_cost = _CASE_COST * (text[found[0] : found[1]] != word)
            steps = [
                _Placement(cost + case_cost + _step_cost(text, ranges, found), [*ranges, found])
                for cost, ranges in paths
                if found not in ranges
            ]
            if steps:
                extended.append(min(steps))
        if not extended:
            place = "sentence" if within is None else "slot"
            raise AlignmentError(f"{word!r} of {words!r} is not in the {place}")
        paths = extended
    return sorted(paths)[:_PLACEMENTS_TRIED]


def _occurrences(text: str, word: str, within: list[Range] | None) -> list[Range]:
    found = (match.span() for match in regex.finditer(regex.escape(word), text, regex.IGNORECASE))
    return [
        (start, end)
        for start, end in found
        if not (_cuts_word(text, start) or _cuts_word(text, end))
        and (within is None or any(left <= start and end <= right for left, right in within))
    ]


def _cuts_word(text: str, position: int) -> bool:
    pair = text[max(position - 1, 0) : position + 1]
    return bool(_INSIDE_WORD.match(pair)) and not any(map(is_unspaced, pair))


def _step_cost(text: str, ranges: list[Range], following: Range) -> float:
    if not ranges:
        return 0.0
    gap = following[0] - ranges[-1][1]
    if gap < 0:
        return _BACKWARD_COST - gap * _CHARACTER_COST
    return _GAP_COST + gap * _CHARACTER_COST if text[ranges[-1][1] : following[0]].strip() else 0.0


def _joint_cost(slots: dict[str, _Placement]) -> float:
    subject, predicate, object_ = (
        slots[name].ranges if name in slots else [] for name in ("subject", "predicate", "object")
    )
    cost = sum(placement.cost for placement in slots.values())
    cost += _distance(subject, predicate or object_) + _distance(predicate, object_)
    cost += _OVERLAP_COST * (
        len(subject + predicate + object_) > len({*subject, *predicate, *object_})
    )
    # A preposition that ends the predicate is the one right before the object.
    if predicate and object_ and 0 <= object_[0][0] - predicate[-1][1] <= 4:
        cost -= _BACKWARD_COST + 0.3
    if subject and predicate and subject[0] > predicate[0]:
        cost += 30 * _CHARACTER_COST
    return cost


def _distance(first: list[Range], second: list[Range]) -> float:
    gaps = (max(a[0] - b[1], b[0] - a[1], 0) for a in first for b in second)
    return min(gaps, default=0) * _CHARACTER_COST
