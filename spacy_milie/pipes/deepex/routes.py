"""Turn a passage's pairs into routes for the beam search, and its walks into drafts."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...decoding.beam_search import Route
from ...decoding.drafts import Draft, make_draft
from ...decoding.protocol import Channel, Positions
from ...models.passage import END, START, TOKEN, Passage
from . import roles
from .pairs import Pair
from .phrases import first_conjunct
from .status import Cues

Offer = tuple[Positions, set[int]]  # the words that a predicate may have, and those that it must


class Plan(NamedTuple):
    pair: Pair
    subject: Positions
    object: Positions
    route: Route


class Planner:
    def __init__(self, doc: Doc, passage: Passage, *, outside: bool) -> None:
        """`outside` lets a predicate have words that do not stand between the pair."""
        self._passage, self._outside = passage, outside
        self._cues = Cues(passage, doc.lang_, is_parsed=bool(doc[0].dep))
        self._tokens = [doc[index] for index in passage.features[:, TOKEN].tolist()]
        self._bounds = passage.features[:, [START, END]]
        marked = (
            position
            for position, token in enumerate(self._tokens, 1)
            if token.dep_ in ("neg", "ng") or "Neg" in token.morph.get("Polarity", None)
        )
        self._negating = {*self._cues.negating, *marked}

    def plan(self, pair: Pair) -> Plan | None:
        """`None` if the pair has no words to offer, could lose a negation, or is only supposed."""
        subject, object_ = self._positions(pair.subject), self._positions(pair.object)
        if not subject or not object_ or not set(subject).isdisjoint(object_):
            return None
        if not self._passage.first_own <= max(*subject, *object_) < self._passage.end_own:
            return None
        offer = self._offer_between if pair.required is None else self._offer_from_tree
        offered = offer(pair, subject, object_)
        if offered is None or not (offered[0] or pair.implied):
            return None
        start = (self._positions([pair.subject.root]) or subject)[-1]
        goal = (self._positions([pair.object.root]) or object_)[-1]
        return Plan(pair, subject, object_, Route(start, goal, offered[0], frozenset(offered[1])))

    def _offer_between(self, pair: Pair, subject: Positions, object_: Positions) -> Offer | None:
        words = [w for w in _between(subject, object_) if self._passage.words[w - 1][0].isalnum()]
        negating = self._negating.difference(subject, object_)
        if not negating.issubset(words):
            return None
        required = negating if self._cues.are_known else set(words)
        return words if subject < object_ else words[::-1], required

    def _offer_from_tree(self, pair: Pair, subject: Positions, object_: Positions) -> Offer | None:
        supposing = (self._tokens[word - 1] for word in self._cues.supposing)
        if any(token.dep_ in roles.MARKERS and token.head in pair.path for token in supposing):
            return None
        required, optional = (set(self._positions(t or ())) for t in (pair.required, pair.optional))
        if not self._outside:
            between = set(_between(subject, object_))
            required, optional = required & between, optional & between
        if not self._cues.are_known:
            required |= optional
        negating = self._negations_of(pair, self._negating.difference(subject, object_, required))
        if negating is None or (negating and pair.implied):
            return None
        required |= negating
        last = self._positions([pair.last] if pair.last else [])
        words = (required | optional).difference(subject, object_)
        return sorted(words, key=lambda word: (word in last, word)), required

    def _negations_of(self, pair: Pair, negating: set[int]) -> set[int] | None:
        """The words that negate the pair; `None` if the tree cannot tell."""
        own = {*pair.path, pair.subject.root, pair.object.root}
        shared = {*map(first_conjunct, own), *(t.head for t in own if t.dep_ == "conj")}
        found = set()
        for word in negating:
            token = self._tokens[word - 1]
            # In "no longer", the negation hangs on the adverb.
            modifier = token.head if token.head.pos_ in ("ADV", "PART") else token
            governor = token.head if token.head in own else modifier.head
            # "did not buy or sell" shares it and "not red but blue" does not; "A, not B" is B's.
            is_beside = governor not in pair.path and token.i > governor.i
            if governor in shared | own and (
                governor not in own or is_beside or token.dep_ == "cc"
            ):
                return None
            if governor in own:
                found |= {word, *self._positions([modifier])}
        return found

    def draft(self, plan: Plan, walk: Positions) -> Draft:
        pair = plan.pair
        predicate = sorted(walk) if pair.required is None else walk
        words = {*plan.subject, *predicate, *plan.object}
        marks: list[Positions] = [[] for _ in Channel]
        marks[:3] = plan.subject, predicate, plan.object
        marks[Channel.NEGATION] = sorted(words & self._negating)
        marks[Channel.TRIMMED] = [
            slot[0]
            for slot in (plan.subject, plan.object)
            if len(slot) > 1 and "Art" in self._tokens[slot[0] - 1].morph.get("PronType", None)
        ]
        draft = make_draft(
            (plan.route.start, predicate[0] if predicate else 0, plan.route.goal),
            marks,
            implied=pair.implied,
            status=self._cues.status(words, pair.path[-1] if pair.path else pair.object.root),
        )
        draft.predicate = predicate
        return draft

    def spell(self, draft: Draft) -> str:
        """The triple as a sentence, for the ranker."""
        slots = ([self._passage.words[word - 1] for word in slot] for slot in draft.slots)
        subject, predicate, object_ = slots
        return " ".join([*subject, *draft.implied.split(), *predicate, *object_])

    def _positions(self, tokens: Iterable[Token]) -> Positions:
        starts, ends = self._bounds.T
        found = {
            position + 1
            for token in tokens
            for position in range(
                ends.searchsorted(token.idx, "right"), starts.searchsorted(token.idx + len(token))
            )
        }
        return sorted(found)


def _between(one: Positions, other: Positions) -> range:
    first, second = sorted([one, other])
    return range(first[-1] + 1, second[0])
