"""Turn a model's marks into triples of word positions, and keep the distinct, safe ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .pathways import search
from .protocol import EMPTY, IMPLIED_WORDS, Channel, Floats, StateScorer

ASSERTED, REPORTED, DENIED, CONDITIONAL = range(4)

# A claim shown as a fact does more harm than a fact shown as a claim.
_LEAST_CHANCE_ASSERTED = 0.8

Positions = list[int]


@dataclass(slots=True)
class Draft:
    """A triple whose slots are positions in a passage, in printed order."""

    anchors: tuple[int, int, int]
    subject: Positions
    predicate: Positions
    object: Positions
    core: Positions
    negation: Positions
    attribution: Positions
    condition: Positions
    arguments: list[Positions]
    implied: str
    status: int
    confidence: float
    votes: int

    @property
    def slots(self) -> tuple[Positions, Positions, Positions]:
        return self.subject, self.predicate, self.object


def decode(
    scorer: StateScorer,
    *,
    pathways: Sequence[str],
    threshold: float,
    calibration: Sequence[float],
) -> list[list[Draft]]:
    """The triples of each passage that reach the threshold, most confident first."""
    drafts: list[list[Draft]] = [[] for _ in scorer.lengths]
    states, votes, support = search(scorer, pathways)
    # Reading is the dear step, and can only lower a score.
    hopeful = calibrate(support, calibration) >= threshold
    states, votes, support = states[hopeful], votes[hopeful], support[hopeful]
    if not len(states):
        return drafts
    readings = scorer.read(states)
    confidence = calibrate(support * readings.holds, calibration)
    statuses = np.where(
        readings.status[:, ASSERTED] >= _LEAST_CHANCE_ASSERTED,
        ASSERTED,
        readings.status[:, 1:].argmax(axis=1) + 1,
    )
    kept = np.argsort(-confidence, kind="stable")[: np.count_nonzero(confidence >= threshold)]
    marked: list[list[Positions]] = [[[] for _ in Channel] for _ in kept]
    for row, channel, position in np.argwhere(readings.marks[kept]).tolist():
        marked[row][channel].append(position)
    for row, words in zip(kept.tolist(), marked, strict=True):
        passage, subject, predicate, object_ = states[row].tolist()
        draft = _draft(
            (subject, predicate, object_),
            words,
            implied=IMPLIED_WORDS[readings.implied[row]] if predicate == EMPTY else "",
            status=int(statuses[row]),
            confidence=float(confidence[row]),
            votes=int(votes[row]),
        )
        if _is_statement(draft) and not any(_repeats(draft, other) for other in drafts[passage]):
            drafts[passage].append(draft)
    return [_without_unsafe(passage_drafts) for passage_drafts in drafts]


def calibrate(scores: Floats, calibration: Sequence[float]) -> Floats:
    """Platt scaling: a slope and an intercept on the log-odds."""
    slope, intercept = calibration
    clipped = scores.clip(1e-6, 1 - 1e-6)
    return 1 / (1 + np.exp(-slope * np.log(clipped / (1 - clipped)) - intercept))


def join_nary(drafts: list[Draft]) -> list[Draft]:
    """Drop each triple that a fuller tuple of the same subject and verb already says."""
    groups: dict[tuple, list[tuple[Draft, set[int]]]] = defaultdict(list)
    # The shortest predicate is the bare verb, on which the others' objects hang as arguments.
    for draft in sorted(drafts, key=lambda draft: (len(draft.predicate), draft.anchors[2])):
        group = groups[draft.anchors[:2], draft.status, draft.implied, *draft.negation]
        if not any(draft.anchors[2] in argument_words for _, argument_words in group):
            group.append((draft, {word for argument in draft.arguments for word in argument}))
    return [draft for group in groups.values() for draft, _ in group]


def _draft(
    anchors: tuple[int, int, int],
    words: list[Positions],
    *,
    implied: str,
    status: int,
    confidence: float,
    votes: int,
) -> Draft:
    subject, predicate, object_ = words[:3]
    negation, tail = words[Channel.NEGATION], words[Channel.TAIL]
    # A negation that the model saw is never left out of the text.
    predicate = sorted({*predicate, *negation}.difference(set(negation) & {*subject, *object_}))
    taken = {*subject, *predicate, *object_}
    trimmed = set(words[Channel.TRIMMED]).difference(negation)
    arguments = [word for word in words[Channel.ARGUMENTS] if word not in taken]
    starts = words[Channel.ARGUMENT_STARTS]
    cuts = [i for i, word in enumerate(arguments) if not i or word in starts]
    return Draft(
        anchors=anchors,
        subject=subject,
        predicate=sorted(predicate, key=tail.__contains__),
        object=object_,
        core=sorted({*subject, *object_} - trimmed),
        negation=negation,
        attribution=words[Channel.ATTRIBUTION] if status in (REPORTED, DENIED) else [],
        condition=words[Channel.CONDITION] if status != ASSERTED else [],
        arguments=[arguments[start:end] for start, end in pairwise([*cuts, len(arguments)])],
        implied=implied,
        status=status,
        confidence=confidence,
        votes=votes,
    )


def _is_statement(draft: Draft) -> bool:
    if draft.subject == draft.object:
        return False
    return not draft.implied or bool(draft.subject and draft.object)


def _repeats(draft: Draft, other: Draft) -> bool:
    """Whether two states are one fact, reached through different anchors."""
    if draft.slots == other.slots:
        return True
    return all(
        first == second or (first in second_words and second in first_words)
        for first, second, first_words, second_words in zip(
            draft.anchors, other.anchors, draft.slots, other.slots, strict=True
        )
    )


def _without_unsafe(drafts: list[Draft]) -> list[Draft]:
    """Drop conditions, and facts whose subject and verb are a claim in a surer triple."""
    supposed = {word for draft in drafts for word in draft.condition}
    claimed: set[tuple[int, int]] = set()
    kept = []
    for draft in drafts:
        if draft.status != ASSERTED and not draft.implied:
            claimed.add(draft.anchors[:2])
        is_unsafe = draft.status == ASSERTED and draft.anchors[:2] in claimed
        if not is_unsafe and draft.anchors[1] not in supposed:
            kept.append(draft)
    return kept
