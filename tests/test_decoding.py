"""The decoder and the run CRF, on made-up scores."""

import itertools
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_milie.decoding.decoder import Decoder
from spacy_milie.decoding.pathways import PATHWAYS, search
from spacy_milie.decoding.protocol import UNKNOWN, Channel, Proposal, Readings
from spacy_milie.decoding.water_filling import water_fill
from spacy_milie.models.fast.runs import best_marks, log_partition, marks_score


class Oracle:
    """Knows each passage's triples, as anchors with a chance, and counts the questions."""

    def __init__(self, passages, length=6, marks=None, status=(1, 0, 0, 0)):
        self.passages, self.marks, self.status = passages, marks or {}, status
        self.lengths = np.full(len(passages), length)
        self.asked = Counter()

    def summaries(self):
        return np.eye(len(self.passages))

    def anchors_of(self, passage, slot, words):
        return words[-1:]

    def words_of(self, passage, anchor):
        return [anchor]

    def next_anchors(self, states, slots):
        chances = np.zeros((len(states), self.lengths[0] + 1), dtype=np.float32)
        for row, (passage, *state), slot in zip(chances, states.tolist(), slots, strict=True):
            self.asked[passage, *state, slot] += 1
            for triple, chance in self.passages[passage].items():
                if all(
                    given in (UNKNOWN, anchor) for given, anchor in zip(state, triple, strict=True)
                ):
                    row[triple[slot]] = max(row[triple[slot]], chance)
        return chances

    def read(self, states):
        marks = np.zeros((len(states), len(Channel), self.lengths[0] + 1), dtype=bool)
        for row, (_, *anchors) in zip(marks, states, strict=True):
            row[[0, 1, 2], anchors] = True
            for channel, positions in self.marks.items():
                row[channel, positions] = True
        ones = np.ones(len(states), dtype=np.float32)
        return Readings(marks, ones, np.outer(ones, self.status), np.zeros(len(states), dtype=int))


def drafts_of(oracle):
    return Decoder(threshold=0.1)(oracle)[0]


anchors = st.tuples(*[st.integers(0, 6)] * 3)
passages = st.lists(st.dictionaries(anchors, st.floats(0.2, 1), max_size=6), min_size=1, max_size=4)


@given(passages, st.lists(st.sampled_from(PATHWAYS), min_size=1, unique=True))
def test_every_pathway_finds_every_triple_and_no_question_is_asked_twice(passages, pathways):
    oracle = Oracle(passages)
    states, votes, support = search(oracle, pathways)
    found = dict(zip(map(tuple, states.tolist()), support.tolist(), strict=True))
    expected = {
        (i, *triple): chance for i, p in enumerate(passages) for triple, chance in p.items()
    }
    assert found == pytest.approx(expected)
    assert (votes == len(pathways)).all()
    assert set(oracle.asked.values()) == {1}


def test_a_pathway_that_fails_gives_no_vote():
    class BlindToObjectsFirst(Oracle):
        def next_anchors(self, states, slots):
            chances = super().next_anchors(states, slots)
            chances[(states[:, 1:] == UNKNOWN).all(axis=1) & (slots == 2)] = 0
            return chances

    _, votes, support = search(BlindToObjectsFirst([{(1, 2, 3): 0.9}]))
    assert (votes.tolist(), support.tolist()) == ([4], [pytest.approx(0.6)])


def test_states_stay_few_when_everything_goes_with_everything():
    class Credulous(Oracle):
        def next_anchors(self, states, slots):
            assert len(states) < 1000
            return np.ones((len(states), 121), dtype=np.float32)

    assert 0 < len(search(Credulous([{}], length=120)).states) <= 128


def test_a_negation_outside_the_slots_joins_the_predicate():
    (draft,) = drafts_of(Oracle([{(1, 3, 4): 1}], marks={Channel.NEGATION: [2]}))
    assert draft.predicate == [2, 3]


def test_a_doubtful_status_is_not_asserted():
    (draft,) = drafts_of(Oracle([{(1, 3, 4): 1}], status=(0.6, 0.1, 0.3, 0)))
    assert draft.status == 2


def test_a_condition_gives_no_triple():
    oracle = Oracle(
        [{(1, 2, 3): 1, (4, 5, 6): 1}], marks={Channel.CONDITION: [1, 2, 3]}, status=(0, 0, 0, 1)
    )
    assert [draft.anchors for draft in drafts_of(oracle)] == [(4, 5, 6)]


def test_a_verb_that_is_a_claim_gives_no_fact_beside_it():
    class TwoMinds(Oracle):
        def read(self, states):
            readings = super().read(states)
            readings.status[states[:, 3] == 3] = (0, 1, 0, 0)
            return readings

    drafts = drafts_of(TwoMinds([{(1, 2, 3): 0.9, (1, 2, 4): 0.5, (1, 5, 6): 0.5}]))
    assert [draft.anchors for draft in drafts] == [(1, 2, 3), (1, 5, 6)]


def test_each_passage_takes_the_pathway_that_the_chooser_gives_it():
    chooser = np.zeros((6, 3))
    chooser[PATHWAYS.index("ops"), 0] = chooser[PATHWAYS.index("pso"), 1] = 1
    oracle = Oracle([{(1, 2, 3): 0.9}] * 2)
    drafts = Decoder("dynamic", chooser=chooser)(oracle)
    assert [(d.votes, round(d.confidence, 2)) for (d,) in drafts] == [(1, 0.9)] * 2
    assert [
        question[-1] for question in sorted(oracle.asked, key=lambda q: (q[0], -q.count(-1)))
    ] == [2, 1, 0, 1, 0, 2]


@given(
    st.dictionaries(
        st.permutations(range(1, 7)).map(lambda p: tuple(p[:3])), st.just(1), max_size=5
    ),
    anchors,
    st.sets(st.integers(0, 2), min_size=1, max_size=2),
)
def test_a_proposal_gets_exactly_the_triples_that_fit_it(triples, wanted, given):
    words = tuple([max(wanted[slot], 1)] if slot in given else [] for slot in range(3))
    (drafts,) = Decoder(proposals_only=True)(Oracle([triples]), [[Proposal(words)]])
    fitting = {t for t in triples if all(words[slot] == [t[slot]] for slot in given)}
    assert {draft.anchors for draft in drafts} == fitting


def test_binarising_asks_for_the_predicate_of_each_argument():
    class Reluctant(Oracle):
        """It finds the second triple only when it is given both ends."""

        def next_anchors(self, states, slots):
            chances = super().next_anchors(states, slots)
            chances[:, [4, 5]] *= (states[:, 3] == 5)[:, None]
            return chances

    oracle = Reluctant([{(1, 2, 3): 1, (1, 4, 5): 1}], marks={Channel.ARGUMENTS: [5]})
    assert len(Decoder()(oracle)[0]) == 1
    assert [d.anchors for d in Decoder(binarise=True)(oracle)[0]] == [(1, 2, 3), (1, 4, 5)]


def test_water_filling_takes_votes_before_confidence():
    low, sure, high = (
        SimpleNamespace(votes=v, confidence=c) for v, c in [(6, 0.4), (5, 0.9), (6, 0.5)]
    )
    assert water_fill([low, sure, high], 2) == [high, low]


@given(st.integers(0, 10_000), st.integers(1, 7))
def test_the_crf_agrees_with_trying_every_choice(seed, length):
    scores = 3 * torch.randn(length, 3, generator=torch.Generator().manual_seed(seed))
    choices = torch.tensor(list(itertools.product([False, True], repeat=length)))
    totals = marks_score(scores, choices)
    assert log_partition(scores).item() == pytest.approx(totals.logsumexp(0).item(), abs=1e-4)
    assert best_marks(scores).tolist() == choices[totals.argmax()].tolist()
