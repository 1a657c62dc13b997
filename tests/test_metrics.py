"""Our scorers give the values of the benchmarks' official ones."""

from collections import defaultdict

import numpy as np
import pytest

from spacy_milie.evaluation import benchie, carb, lexical
from spacy_milie.evaluation.benchmarks import benchie_gold, run_benchie, score_benchie
from spacy_milie.evaluation.calibration import fit_platt
from spacy_milie.evaluation.false_facts import count_faults
from spacy_milie.evaluation.scores import Extraction
from spacy_milie.triples import Record


def rows(path):
    return [
        line.strip("\n").split("\t") for line in path.read_text(encoding="utf8").split("\n") if line
    ]


@pytest.mark.parametrize(
    ("system", "lang", "precision", "recall"),
    [
        ("clausie", "en", 50.29, 25.56),
        ("minie", "en", 42.91, 27.78),
        ("openie6", "en", 31.11, 21.41),
        ("m2oie_en", "en", 39.24, 16.07),
        ("stanford", "en", 11.08, 15.70),
        ("m2oie_de", "de", 8.95, 2.58),
        ("m2oie_zh", "zh", 17.56, 10.26),
    ],
)
def test_benchie(mirror, data, system, lang, precision, recall):
    predicted = defaultdict(list)
    for number, *slots in rows(next(mirror.glob(f"gkiril/**/{system}_explicit.txt"))):
        predicted[int(number)].append(slots)
    score = benchie.score(
        benchie.read_gold(data / f"benchie/benchie_gold_annotations_{lang}.txt"), predicted
    )
    assert (100 * score.precision, 100 * score.recall) == pytest.approx(
        (precision, recall), abs=0.005
    )


@pytest.mark.parametrize(
    ("metric", "gold", "system", "expected"),
    [
        (carb, "CaRB/test.tsv", "openie4", (55.3, 43.7, 48.8, 27.2)),
        (carb, "CaRB/test.tsv", "clausie", (41.1, 49.6, 45.0, 22.4)),
        (lexical, "Multi2OIE/Re-OIE2016.json", "openie4", (65.8, 71.3, 68.4, 51.1)),
        (lexical, "Multi2OIE/Re-OIE2016.json", "clausie", (50.8, 87.1, 64.2, 46.4)),
    ],
)
def test_carb_and_lexical_match(mirror, data, metric, gold, system, expected):
    output = mirror.parent / f"scoring/{system}.tsv"
    if not output.exists():
        pytest.skip(f"{output} is missing")
    predicted = defaultdict(list)
    for sentence, confidence, predicate, *arguments in rows(output):
        predicted[sentence].append(Extraction(predicate, arguments, float(confidence)))
    score = metric.score(metric.read_gold(data / gold), predicted)
    values = [100 * value for value in (score.precision, score.recall, score.f1, score.auc)]
    assert values == pytest.approx(expected, abs=0.05)


def test_the_shipped_weights_keep_their_accuracy(nlp, with_pipe, data):
    gold = benchie_gold(data, "en", "dev")
    assert score_benchie(gold, run_benchie(nlp, gold)).f1 > 0.54
    assert score_benchie(gold, run_benchie(with_pipe("en"), gold)).f1 > 0.53


def test_platt_scaling_finds_a_known_curve():
    random = np.random.default_rng(0)
    log_odds = random.normal(0, 2, 20_000)
    right = random.random(20_000) < 1 / (1 + np.exp(-0.5 * log_odds - 1))
    assert fit_platt(1 / (1 + np.exp(-log_odds)), right) == pytest.approx([0.5, 1], abs=0.05)


def test_leaks_and_lost_negations_are_counted():
    # "Jo did not pay"
    label = Record((0, 14), ((0, 2),), ((3, 14),), negation=((7, 10),), status="reported")
    wrong = Record((0, 14), ((0, 2),), ((11, 14),))
    assert +count_faults([label], [label]) == {"statements": 1, "negated": 1}
    assert count_faults([label], [wrong]) == {"statements": 1, "leaked": 1, "negated": 1, "lost": 1}
    assert count_faults([], [wrong]) == {"statements": 1, "leaked": 1}
