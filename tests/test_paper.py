"""The parts of the paper's architecture, and the analyses' arithmetic."""

import math
import random
from collections import Counter

import numpy as np
import pytest
import spacy

from spacy_milie.decoding.protocol import Channel
from spacy_milie.evaluation.analyses import entropy
from spacy_milie.evaluation.benchie import Sentence
from spacy_milie.evaluation.chooser import fit_softmax
from spacy_milie.evaluation.comparison import resampled_f1
from spacy_milie.models.paper.instances import longest_run, nary_tuples, sample_instances
from spacy_milie.models.paper.tagger import mark
from spacy_milie.models.spelling import spell
from spacy_milie.models.targets import Target
from spacy_milie.pipes.passages import DocWords


def target(subject, predicate, object_, arguments=()):
    marks = {Channel.SUBJECT: subject, Channel.PREDICATE: predicate, Channel.OBJECT: object_}
    marks[Channel.ARGUMENTS] = list(arguments)
    return Target((subject[0], predicate[0], object_[0] if object_ else 0), marks, 0, 0)


TUPLES = nary_tuples(
    [
        target([1], [2], [3], arguments=[4, 5]),
        target([1], [2, 3, 4], [5]),
        target([6], [7], [8, 9]),
        target([6], [10], []),
    ]
)


def test_marks_stand_round_the_given_slots():
    (passage,) = DocWords(spacy.blank("en")("Jo sold the mill."), 0).passages()
    marked, positions = mark(passage, ((1, 2), (2, 3), (3, 5)))
    assert spell(marked)[0] == "<S> Jo <S> <P> sold <P> <O> the mill <O>."
    assert [marked.words[position - 1] for position in positions] == passage.words


def test_labels_become_tuples_of_runs():
    assert [(t.object, t.arguments) for t in TUPLES] == [([3], [[4, 5]]), ([8, 9], [])]
    assert longest_run([9, 2, 4, 5]) == (4, 6)


def test_instances_follow_the_published_tables():
    random.seed(0)
    kinds, negatives = Counter(), 0
    for _ in range(3000):
        for instance in sample_instances(TUPLES, 10, 0):
            given = "".join(name for name, run in zip("spo", instance.given, strict=True) if run)
            kinds[given, "spoa"[instance.head]] += 1
            assert instance.runs or instance.source
        corrupted = list(sample_instances(TUPLES, 10, 0.25))[4:]
        assert not any(instance.runs for instance in corrupted)
        negatives += len(corrupted)
    shares = [
        kinds[key] / 3000 for key in [("", "s"), ("s", "o"), ("o", "p"), ("sp", "o"), ("spo", "a")]
    ]
    assert shares == pytest.approx([4 / 14, 3 / 12, 1 / 12, 6 / 12, 1], abs=0.03)
    # Half of the switches pick the tuple itself, and are dropped as true.
    assert negatives / 3000 == pytest.approx(0.75, abs=0.04)


def test_the_faulty_slot_is_judged_by_the_nearest_gold_line():
    sentence = Sentence("", [["Jo --> sold --> [the] mill"], ["Al --> left --> Rome"]])
    assert sentence.faulty_slots(["Jo", "sold the", "mill"]) == [False, True, False]


def test_entropy_and_bootstrap():
    assert entropy({"a": 5, "b": 5}) == pytest.approx(math.log(2))
    scores = resampled_f1(np.array([(1, 0, 1), (0, 1, 1)] * 50))
    assert (scores[0], scores[1:].std()) == (50, pytest.approx(5, abs=0.3))


def test_the_chooser_learns_which_class_wins():
    features = np.random.default_rng(0).normal(100, 5, (200, 3))
    winners = np.column_stack([features[:, 1] > 100, features[:, 1] <= 100])
    weights = fit_softmax(features, winners).numpy()
    chosen = (features @ weights[:, :-1].T + weights[:, -1]).argmax(axis=1)
    assert winners[np.arange(200), chosen].mean() > 0.9
