"""What the heads should say of a labelled passage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..decoding.protocol import IMPLIED_WORDS, Channel
from ..triples import STATUSES, Ranges, Record
from .anchors import Anchors, Slots, choose_anchors
from .passage import END, START, Passage


class Target(NamedTuple):
    anchors: Anchors
    marks: dict[Channel, list[int]]  # without the channels of which the label says nothing
    status: int
    implied: int

    def as_arrays(self, size: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """The marks by channel and position, and which channels are known."""
        marks = np.zeros((len(Channel), size), dtype=bool)
        for channel, words in self.marks.items():
            marks[channel, words] = True
        return marks, np.array([channel in self.marks for channel in Channel])


def make_targets(passage: Passage, records: Sequence[Record]) -> list[Target]:
    """One target for each distinct state of the labels. Slots are widened to whole words."""
    bounds = passage.features[:, [START, END]].tolist()

    def positions(ranges: Ranges) -> list[int]:
        found = (
            position
            for left, right in ranges
            for position, (start, end) in enumerate(bounds, 1)
            if start < right and left < end
        )
        return list(dict.fromkeys(found))

    # The order decides which of two rivals keeps the usual anchors: the one that ends first.
    records = sorted(records, key=lambda record: [max(slot, default=()) for slot in record.slots])
    triples = [(positions(r.subject), positions(r.predicate), positions(r.object)) for r in records]
    states = choose_anchors(passage, triples, [bool(record.implied) for record in records])
    targets: dict[Anchors, Target] = {}
    for record, slots, anchors in zip(records, triples, states, strict=True):
        subject, predicate, object_ = slots
        siblings = [
            other
            for other_record, other in zip(records, triples, strict=True)
            if (other_record.status, other_record.implied) == (record.status, record.implied)
        ]
        arguments = list(map(positions, record.arguments)) or derive_arguments(slots, siblings)
        marks = {
            Channel.SUBJECT: subject,
            Channel.PREDICATE: predicate,
            Channel.OBJECT: object_,
            Channel.TAIL: _tail(predicate),
            Channel.ATTRIBUTION: positions(record.attribution),
            Channel.CONDITION: positions(record.condition),
            Channel.ARGUMENTS: [word for argument in arguments for word in argument],
            Channel.ARGUMENT_STARTS: [min(argument) for argument in arguments],
        }
        if record.core is not None:
            marks[Channel.TRIMMED] = list({*subject, *object_}.difference(positions(record.core)))
        if record.negation is not None:
            marks[Channel.NEGATION] = positions(record.negation)
        implied = IMPLIED_WORDS.index(record.implied) if record.implied else 0
        targets.setdefault(anchors, Target(anchors, marks, STATUSES.index(record.status), implied))
    return list(targets.values())


def derive_arguments(triple: Slots, others: Sequence[Slots]) -> list[list[int]]:
    """The further phrases of the triple's verb, from the compact triples that share it.

    Beside (she; sold; the farm), the triple (she; sold the farm to; her brother) gives the
    argument "to her brother". Beside (he; lived in; Rome), (he; lived until; 1990) gives
    "until 1990".
    """
    subject, predicate, object_ = triple
    own = {*subject, *predicate, *object_}
    arguments: list[set[int]] = []
    for other_subject, other_predicate, other_object in sorted(
        others, key=lambda other: len(other[1])
    ):
        if other_subject != subject or not other_object or not own.isdisjoint(other_object):
            continue
        extends = {*predicate, *object_} <= set(other_predicate)
        same_verb = len(predicate) > 1 and other_predicate[: len(predicate) - 1] == predicate[:-1]
        words = {*other_predicate, *other_object} - own
        # "ships to Oslo and Rome" has two objects, and "was born and raised" two verbs.
        if not extends and not (same_verb and predicate[-1] not in other_predicate):
            continue
        # A phrase on an argument ("to a school in Kent") and a second conjunct lengthen it.
        overlapping = [argument for argument in arguments if not argument.isdisjoint(words)]
        arguments = [argument for argument in arguments if argument not in overlapping]
        arguments.append(words.union(*overlapping))
    return [_without_small_gaps(argument, own) for argument in arguments]


def _without_small_gaps(words: set[int], taken: set[int]) -> list[int]:
    """Put back the "and" and commas that splitting a coordination left out."""
    between = range(min(words), max(words) + 1)
    return [
        word
        for word in between
        if word in words
        or (word not in taken and words & {word - 1, word - 2} and words & {word + 1, word + 2})
    ]


def _tail(predicate: list[int]) -> list[int]:
    """The words from the first step back in the sentence on."""
    turns = [i for i in range(1, len(predicate)) if predicate[i] < predicate[i - 1]]
    return predicate[turns[0] :] if turns else []
