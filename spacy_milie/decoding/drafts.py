"""Turn a model's marks into triples of word positions, and keep the distinct, safe ones."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from .protocol import Channel, Positions, Proposal

ASSERTED, REPORTED, DENIED, CONDITIONAL = range(4)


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
    proposal: Proposal | None = None

    @property
    def slots(self) -> tuple[Positions, Positions, Positions]:
        return self.subject, self.predicate, self.object

    def fitted_to(self, proposal: Proposal) -> "Draft | None":
        """With the words that the user gave; `None` if those miss their slot or its negation."""
        pairs = zip(proposal.words, self.slots, strict=True)
        if any(theirs and set(theirs).isdisjoint(ours) for theirs, ours in pairs):
            return None
        if proposal.offsets is None:
            return replace(self, proposal=proposal)
        given = {word for words in proposal.words for word in words}
        subject, predicate, object_ = (
            theirs or [word for word in ours if word not in given]
            for theirs, ours in zip(proposal.words, self.slots, strict=True)
        )
        if not {*subject, *predicate, *object_}.issuperset(self.negation):
            return None
        if not (predicate or self.implied):
            return None
        trimmed = {*self.subject, *self.object}.difference(self.core)
        return replace(
            self,
            subject=subject,
            predicate=predicate,
            object=object_,
            core=sorted({*subject, *object_} - trimmed),
            arguments=[argument for argument in self.arguments if given.isdisjoint(argument)],
            proposal=proposal,
        )


def join_nary(drafts: list[Draft]) -> list[Draft]:
    """Drop each triple that a fuller tuple of the same subject and verb already says."""
    groups: dict[tuple, list[tuple[Draft, set[int]]]] = defaultdict(list)
    # The shortest predicate is the bare verb, on which the others' objects hang as arguments.
    for draft in sorted(drafts, key=lambda draft: (len(draft.predicate), draft.anchors[2])):
        group = groups[draft.anchors[:2], draft.status, draft.implied, *draft.negation]
        if not any(draft.anchors[2] in argument_words for _, argument_words in group):
            group.append((draft, {word for argument in draft.arguments for word in argument}))
    return [draft for group in groups.values() for draft, _ in group]


def make_draft(
    anchors: tuple[int, int, int],
    words: list[Positions],
    *,
    status: int,
    implied: str = "",
    confidence: float = 1.0,
    votes: int = 0,
) -> Draft:
    """`words` has the positions of each `Channel`."""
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


def add_distinct(drafts: list[Draft], draft: Draft) -> None:
    if _is_statement(draft) and not any(_repeats(draft, other) for other in drafts):
        drafts.append(draft)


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


def without_unsafe(drafts: list[Draft]) -> list[Draft]:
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
