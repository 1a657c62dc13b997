"""From a scorer to the triples of its passages: search, reading, proposals and binarising."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from .drafts import ASSERTED, Draft, add_distinct, join_nary, make_draft, without_unsafe
from .pathways import PATHWAYS, Candidates, search
from .protocol import (
    EMPTY,
    IMPLIED_WORDS,
    UNKNOWN,
    Channel,
    Floats,
    Positions,
    Proposal,
    StateScorer,
)

DYNAMIC = "dynamic"

# A claim shown as a fact does more harm than a fact shown as a claim.
_LEAST_CHANCE_ASSERTED = 0.8

Proposals = Sequence[Sequence[Proposal]]  # by passage


@dataclass(frozen=True)
class Decoder:
    pathways: Sequence[str] | str = PATHWAYS
    threshold: float = 0.0
    calibration: Sequence[float] = (1.0, 0.0)
    # For dynamic pathways: a row of weights and a bias for each pathway.
    chooser: Floats | None = None
    nary: bool = False
    binarise: bool = False
    proposals_only: bool = False

    def __call__(self, scorer: StateScorer, proposals: Proposals = ()) -> list[list[Draft]]:
        """The triples of each passage that reach the threshold."""
        drafts: list[list[Draft]] = [[] for _ in scorer.lengths]
        # Even where only proposals are wanted, the free triples tell what is merely supposed.
        for state, draft in self._read(scorer, search(scorer, *self.pathways_of(scorer))):
            add_distinct(drafts[state[0]], draft)
        if self.binarise and not self.nary:
            for passage, draft in self._complete(scorer, list(map(_arguments_as_objects, drafts))):
                draft.proposal = None
                add_distinct(drafts[passage], draft)
        proposed: list[list[Draft]] = [[] for _ in drafts]
        for passage, draft in self._complete(scorer, proposals):
            add_distinct(proposed[passage], draft)
        return list(map(self._choose, drafts, proposed))

    def pathways_of(self, scorer: StateScorer) -> tuple[Sequence[str], Floats | None]:
        """The pathways and, if they are dynamic, a 1 for the one that each passage takes."""
        if self.pathways != DYNAMIC:
            return self.pathways, None
        assert self.chooser is not None
        scores = scorer.summaries() @ self.chooser[:, :-1].T + self.chooser[:, -1]
        return PATHWAYS, np.eye(len(PATHWAYS), dtype=np.float32)[scores.argmax(axis=1)]

    def _choose(self, free: list[Draft], proposed: list[Draft]) -> list[Draft]:
        if self.proposals_only:
            return [draft for draft in without_unsafe(free + proposed) if draft.proposal]
        wordings = [draft.slots for draft in free]
        safe = without_unsafe(free + [draft for draft in proposed if draft.slots not in wordings])
        return join_nary(safe) if self.nary else safe

    def _complete(self, scorer: StateScorer, proposals: Proposals) -> Iterator[tuple[int, Draft]]:
        """Follow the pathways that begin with each proposal's slots, from there on."""
        starts: dict[str, dict[tuple[int, ...], list[Proposal]]]
        starts = defaultdict(lambda: defaultdict(list))
        for passage, of_passage in enumerate(proposals):
            for proposal in of_passage:
                options = [
                    scorer.anchors_of(passage, slot, words) if words else [UNKNOWN]
                    for slot, words in enumerate(proposal.words)
                ]
                missing = "".join("spo"[slot] for slot in range(3) if not proposal.words[slot])
                for anchors in product(*options):
                    starts[missing][passage, *anchors].append(proposal)
        for missing, given in starts.items():
            pathways = ["".join(order) for order in permutations(missing)]
            candidates = search(scorer, pathways, start=np.array(sorted(given)))
            for state, draft in self._read(scorer, candidates):
                start = [
                    UNKNOWN if name in missing else state[i + 1] for i, name in enumerate("spo")
                ]
                for proposal in given[state[0], *start]:
                    if fitted := draft.fitted_to(proposal):
                        yield state[0], fitted

    def _read(self, scorer: StateScorer, found: Candidates) -> Iterator[tuple[list[int], Draft]]:
        """Full states with their drafts, most confident first."""
        # Reading is the dear step, and can only lower a score.
        hopeful = calibrate(found.support, self.calibration) >= self.threshold
        states, votes, support = found.states[hopeful], found.votes[hopeful], found.support[hopeful]
        if not len(states):
            return
        readings = scorer.read(states)
        confidence = calibrate(support * readings.holds, self.calibration)
        statuses = np.where(
            readings.status[:, ASSERTED] >= _LEAST_CHANCE_ASSERTED,
            ASSERTED,
            readings.status[:, 1:].argmax(axis=1) + 1,
        )
        order = np.argsort(-confidence, kind="stable")
        kept = order[: np.count_nonzero(confidence >= self.threshold)]
        marked: list[list[Positions]] = [[[] for _ in Channel] for _ in kept]
        for row, channel, position in np.argwhere(readings.marks[kept]).tolist():
            marked[row][channel].append(position)
        for row, words in zip(kept.tolist(), marked, strict=True):
            state = states[row].tolist()
            subject, predicate, object_ = (
                anchor and scorer.words_of(state[0], anchor)[-1] for anchor in state[1:]
            )
            draft = make_draft(
                (subject, predicate, object_),
                words,
                implied=IMPLIED_WORDS[readings.implied[row]] if predicate == EMPTY else "",
                status=int(statuses[row]),
                confidence=float(confidence[row]),
                votes=int(votes[row]),
            )
            yield state, draft


def calibrate(scores: Floats, calibration: Sequence[float]) -> Floats:
    """Platt scaling: a slope and an intercept on the log-odds."""
    slope, intercept = calibration
    clipped = scores.clip(1e-6, 1 - 1e-6)
    return 1 / (1 + np.exp(-slope * np.log(clipped / (1 - clipped)) - intercept))


def _arguments_as_objects(drafts: list[Draft]) -> list[Proposal]:
    """Binarising: the predicate head says what, if anything, links a subject to each argument."""
    return [
        Proposal((draft.subject, [], argument))
        for draft in drafts
        if draft.subject
        for argument in draft.arguments
    ]
