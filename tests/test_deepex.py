"""The zero-shot pipe, with its real encoder."""

import itertools

import numpy as np
import pytest
import spacy
from helpers import TEXT, everything, words
from hypothesis import given
from hypothesis import strategies as st

import spacy_milie
from spacy_milie.decoding.beam_search import Route, beam_search
from spacy_milie.evaluation.benchmarks import benchie_gold, run_benchie, score_benchie
from spacy_milie.pipes.deepex.pipe import MENDS, find_pairs


@pytest.fixture(scope="module")
def deepex():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("deepex")
    return nlp


def with_deepex(nlp, **config):
    nlp.add_pipe("deepex", config=config)
    return nlp


routes = st.permutations(range(1, 8)).flatmap(
    lambda p: st.integers(0, 5).flatmap(
        lambda n: st.frozensets(st.sampled_from(p[2 : 2 + n]) if n else st.nothing()).map(
            lambda required: Route(p[0], p[1], p[2 : 2 + n], required)
        )
    )
)


@given(st.lists(routes, min_size=1, max_size=4), st.integers(0, 1000))
def test_a_wide_beam_agrees_with_trying_every_walk(routes, seed):
    attention = np.random.default_rng(seed).random((8, 8))
    for route, walks in zip(routes, beam_search(attention, routes, 32), strict=True):

        def mean_attention(walk, route=route):
            return attention[[route.start, *walk], [*walk, route.goal]].mean()

        every = [
            list(walk)
            for length in range(1, 6)
            for walk in itertools.combinations(route.words, length)
            if route.required.issubset(walk)
        ]
        assert walks == sorted(every, key=mean_attention, reverse=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The port hired divers who did not inspect the hull.",
            ("divers", "did not inspect", "the hull"),
        ),
        ("In 1990, the farmer sold the mill.", ("the farmer", "sold the mill In", "1990")),
        ("Oslo is the capital of Norway.", ("Oslo", "is the capital of", "Norway")),
        ("The bank hired Jo Lund, a lawyer.", ("Jo Lund", "is", "a lawyer")),
    ],
)
def test_triples(deepex, text, expected):
    assert expected in words(deepex(text)._.triples)


@pytest.mark.parametrize(
    "text",
    [
        "The minister denied that Norvex bribed officials.",
        "If regulators approve the deal, Norvex will bribe officials.",
        "Had the deal failed, Norvex would have bribed officials.",
        "According to Lund, Norvex bribed officials.",
        "Norvex bribed officials, the paper wrote.",
        "The story that Norvex bribed officials spread.",
        "Lund maintains Norvex bribed officials.",
        "Did Norvex bribe officials?",
        "Norvex will bribe officials, provided the board approves the deal.",
        "Norvex bribes officials only when Jo wins the case.",
        "Jo died before Norvex bribed officials.",
        "Norvex bribed officials, the lawsuit states.",
        "Norvex did not threaten or bribe officials.",
        "Neither Altamar nor Norvex bribed officials.",
    ],
)
def test_no_false_fact(deepex, text):
    assert not [t for t in deepex(text)._.triples if t.object.text == "officials" and not t.negated]


def test_cues_belong_to_their_language(deepex):
    triples = deepex("The hotel at Niagara Falls employs nearly 500 people.")._.triples
    assert [(t.predicate.text, t.negated) for t in triples] == [("employs", False)]


def test_the_plain_method_tries_every_pair_and_keeps_a_negation(deepex):
    doc = deepex("The port did not sell the crane to a firm in the north.")
    assert len(list(find_pairs(doc[:], None, []))) == 12
    assert len(list(find_pairs(doc[:], None, MENDS))) <= 4
    pipe = with_deepex(spacy.blank("en"), mends=[], layer=3, beam_size=2).get_pipe("deepex")
    assert pipe(doc)._.triples
    assert all(triple.negated and "not" in triple.predicate.text for triple in doc._.triples)


def test_another_parser():
    doc = with_deepex(spacy.load("de_core_news_sm"))("Der Verein hat den Trainer nicht entlassen.")
    assert words(doc._.triples) == [("Der Verein", "hat nicht entlassen", "den Trainer")]


def test_phrases_from_spans_where_there_is_no_parser():
    with pytest.raises(ValueError, match="spans_key"):
        with_deepex(spacy.blank("fi"))("Pankki ei ostanut tehdasta.")
    nlp = spacy.blank("fi")
    nlp.add_pipe("span_ruler").add_patterns(
        [{"label": "N", "pattern": n} for n in ("Pankki", "tehdasta")]
    )
    with_deepex(nlp, spans_key="ruler", max_triples=1)
    assert words(nlp("Pankki ei ostanut tehdasta.")._.triples) == [
        ("Pankki", "ei ostanut", "tehdasta")
    ]
    assert nlp("Jos Pankki ostaa tehdasta, hinta nousee.")._.triples == []


def test_it_behaves_as_a_pipe(deepex, nlp, tmp_path):
    texts = [TEXT, "", " ", "Bees make honey."]
    assert list(map(everything, deepex.pipe(texts))) == [everything(deepex(text)) for text in texts]
    assert {t.votes for t in deepex.get_pipe("deepex")(nlp(TEXT))._.triples} == {0}
    deepex.to_disk(tmp_path)
    rows = spacy_milie.to_rows(spacy_milie.stream(TEXT, model=tmp_path, extractor="deepex"))
    assert [row["object"] for row in rows] == [t.object.text for t in deepex(TEXT)._.triples] != []


def test_wrong_settings(deepex):
    with pytest.raises(ValueError, match="'phrases', 'tree'"):
        with_deepex(spacy.blank("en"), mends=["trees"])
    with pytest.raises(ValueError, match="from -12 to 11"):
        with_deepex(spacy.blank("en"), layer=12).get_pipe("deepex")(deepex(TEXT))


def test_accuracy(deepex, data):
    gold = benchie_gold(data, "en", "dev")
    assert score_benchie(gold, run_benchie(deepex, gold)).f1 > 0.4
