"""Turn a passage's pairs into routes for the beam search, and its walks into drafts."""

from collections.abc import Iterable
from typing import NamedTuple

from spacy.tokens import Doc, Token

from ...decoding.beam_search import Route
from ...decoding.drafts import Draft, make_draft
from ...decoding.protocol import Channel, Positions
from ...models.passage import END, START, TOKEN, Passage
from .pairs import Pair
from .phrases import first_conjunct
from .status import Cues


class Plan(NamedTuple):
    pair: Pair
    subject: Positions
    object: Positions
    route: Route


class Planner:
    def __init__(self, doc: Doc, passage: Passage, *, outside: bool) -> None:
        """`outside` lets a predicate have words that do not stand between the pair."""
        self._passage, self._outside = passage, outside
        self._cues = Cues(passage, doc.lang_)
        self._tokens = [doc[index] for index in passage.features[:, TOKEN].tolist()]
        self._bounds = passage.features[:, [START, END]]
        marked = (
            position
            for position, token in enumerate(self._tokens, 1)
            if token.dep_ in ("neg", "ng") or "Neg" in token.morph.get("Polarity", None)
        )
        self._negating = {*self._cues.negating, *marked}

    def plan(self, pair: Pair) -> Plan | None:
        """`None` if the pair has no words to offer, or could lose a negation."""
        subject, object_ = self._positions(pair.subject), self._positions(pair.object)
        if not subject or not object_ or not set(subject).isdisjoint(object_):
            return None
        if not self._passage.first_own <= max(*subject, *object_) < self._passage.end_own:
            return None
        forwards = subject[0] < object_[0]
        first, second = (subject, object_) if forwards else (object_, subject)
        between = range(first[-1] + 1, second[0])
        negating = self._negating.difference(subject, object_)
        if pair.required is None:
            words = [w for w in between if self._passage.words[w - 1][0].isalnum()]
            required = negating if self._cues.are_known else set(words)
            if not required.issubset(words):
                return None
            words = words if forwards else words[::-1]
        else:
            required, optional = (set(self._positions(t)) for t in (pair.required, pair.optional))
            if not self._outside:
                required, optional = required.intersection(between), optional.intersection(between)
            if not self._cues.are_known:
                required |= optional
            own = {*pair.path, pair.subject.root, pair.object.root}
            shared = {first_conjunct(token) for token in own} | {
                token.head for token in own if token.dep_ == "conj"
            }
            for word in negating - required:
                token = self._tokens[word - 1]
                # In "no longer", the negation hangs on the adverb.
                modifier = token.head if token.head.pos_ in ("ADV", "PART") else token
                if modifier.head in own or token.head in own:
                    required |= {word, *self._positions([modifier])}
                elif modifier.head in shared:
                    return None  # in "did not buy or sell" it is shared, in "not red but blue" not
            last = self._positions([pair.last] if pair.last else [])
            words = sorted(
                (required | optional).difference(subject, object_), key=lambda w: (w in last, w)
            )
        if not words and not pair.implied:
            return None
        ends = (
            self._positions([span.root]) or own_words
            for span, own_words in ((pair.subject, subject), (pair.object, object_))
        )
        start, goal = (positions[-1] for positions in ends)
        return Plan(pair, subject, object_, Route(start, goal, words, frozenset(required)))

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
            votes=0,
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
