"""Training instances by the published tables: given slots, a target, and the three corruptions."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...decoding.drafts import Draft, join_nary, make_draft
from ...decoding.protocol import EMPTY, Channel
from ..targets import Target

Run = tuple[int, int]  # the first word's position, and the one after the last
Given = tuple[Run | None, Run | None, Run | None]

ARGUMENTS = 3  # the fourth head

# Given slots, target: the weight.
_TABLES = (
    {("", "s"): 4, ("", "p"): 5, ("", "o"): 5},
    {("s", "o"): 3, ("s", "p"): 1, ("o", "s"): 2, ("o", "p"): 1, ("p", "s"): 2, ("p", "o"): 3},
    {("so", "p"): 2, ("sp", "o"): 6, ("po", "s"): 4},
)
_NEGATIVES = {
    ("s", "o", "invert"): 1,
    ("o", "p", "invert"): 3,
    ("p", "s", "randomize"): 2,
    ("so", "p", "switch"): 1,
    ("sp", "o", "switch"): 3,
    ("po", "s", "switch"): 2,
}


class Instance(NamedTuple):
    given: Given
    head: int
    runs: list[Run]
    # With all three slots given, the tuple whose status and context are to be told.
    source: Draft | None = None


def nary_tuples(targets: Sequence[Target]) -> list[Draft]:
    """Tags can mark neither an empty slot nor an implied word, so those labels are left out."""
    return join_nary(
        [
            make_draft(
                target.anchors,
                [target.marks.get(channel, []) for channel in Channel],
                status=target.status,
            )
            for target in targets
            if EMPTY not in target.anchors
        ]
    )


def longest_run(words: Sequence[int]) -> Run:
    runs = groupby(enumerate(sorted(words)), lambda pair: pair[1] - pair[0])
    longest = max(([word for _, word in run] for _, run in runs), key=len)
    return longest[0], longest[-1] + 1


def sample_instances(
    tuples: Sequence[Draft], length: int, negative_rate: float
) -> Iterator[Instance]:
    """Four instances of one tuple, and `negative_rate` corrupted ones for each, on average."""
    triples = [list(map(longest_run, draft.slots)) for draft in tuples]
    if not triples:
        yield Instance((None, None, None), random.randrange(3), [])
        return
    chosen = random.randrange(len(triples))
    triple, draft = triples[chosen], tuples[chosen]
    for table in _TABLES:
        ((slots, target),) = random.choices(list(table), list(table.values()))
        yield _instance(_keep(triple, slots), target, triples)
    yield Instance(_keep(triple, "spo"), ARGUMENTS, list(map(longest_run, draft.arguments)), draft)

    for _ in range(int(4 * negative_rate + random.random())):
        ((slots, target, corruption),) = random.choices(list(_NEGATIVES), list(_NEGATIVES.values()))
        wrong, slot = list(triple), "spo".index(random.choice(slots))
        if corruption == "invert":
            wrong[slot] = triple["spo".index(target)]
        elif corruption == "switch":
            wrong[slot] = random.choice(triples)[slot]
        else:
            start = min(max(triple[slot][0] + random.randint(-4, 4), 1), length)
            wrong[slot] = start, min(start + random.randint(1, 3), length + 1)
        negative = _instance(_keep(wrong, slots), target, triples)
        if not negative.runs:
            yield negative


def _keep(triple: Sequence[Run], slots: str) -> Given:
    subject, predicate, object_ = (
        run if name in slots else None for name, run in zip("spo", triple, strict=True)
    )
    return subject, predicate, object_


def _instance(given: Given, target: str, triples: Sequence[Sequence[Run]]) -> Instance:
    head = "spo".index(target)
    fitting = (
        triple
        for triple in triples
        if all(run in (None, own) for run, own in zip(given, triple, strict=True))
    )
    return Instance(given, head, sorted({triple[head] for triple in fitting}))
