"""Slots that the user supplies, the dynamic pathway, and explanations."""

import pytest
import spacy
from helpers import everything, words

from spacy_milie.pipes.explanation import explain

TEXT = "Kestrel Foods opened a small bakery in Leeds, and Norvex closed a plant."


def span(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text))


@pytest.fixture(params=["parser", "blank"])
def complete(request, nlp, with_pipe):
    pipeline = nlp if request.param == "parser" else with_pipe("en")

    def complete(text, claims=False, **slots):
        doc = pipeline(text)
        before = everything(doc)
        spans = {name: span(doc, words) for name, words in slots.items()}
        triples = pipeline.get_pipe("milie").complete(claims=claims, **spans)
        assert everything(doc) == before
        return triples

    return complete


def test_a_given_span_comes_back_as_it_was_given(complete):
    found = complete(TEXT, subject="Kestrel Foods", object="bakery")
    assert words(found) == [("Kestrel Foods", "opened", "bakery")]
    assert words(complete(TEXT, predicate="closed")) == [("Norvex", "closed", "a plant")]
    (place,) = complete(TEXT, object="in Leeds")
    assert (place.predicate.text, place.object.text) == ("opened a small bakery", "in Leeds")


def test_a_name_after_its_description(complete):
    text = "The carmaker Toyota hired the famous engineer John Smith."
    found = complete(text, subject="Toyota", object="John Smith")
    assert words(found) == [("Toyota", "hired", "John Smith")]


def test_wrong_pairs_are_rejected(complete):
    assert complete(TEXT, subject="Kestrel Foods", object="a plant") == []
    assert complete(TEXT, subject="a plant", object="Norvex") == []
    assert complete("Bees make honey. Cows eat grass.", subject="Bees", object="grass") == []


def test_completing_gives_no_false_fact(complete):
    assert complete("Jo did not sign the lease.", predicate="sign") == []
    assert complete("No bank lent money.", subject="bank") == []
    assert complete("If Jo sells the mill, Al will leave.", subject="Jo") == []
    denial = "The minister denied that Norvex bribed officials."
    assert complete(denial, subject="Norvex") == []
    assert [t.status for t in complete(denial, claims=True, subject="Norvex")] == ["denied"]


def test_complete_checks_its_spans(nlp):
    pipe, doc = nlp.get_pipe("milie"), nlp(TEXT)
    with pytest.raises(ValueError, match="one or two"):
        pipe.complete()
    with pytest.raises(ValueError, match="must be a Span"):
        pipe.complete(subject="Norvex")
    with pytest.raises(ValueError, match="one document"):
        pipe.complete(subject=doc[:2], object=nlp(TEXT)[3:6])


def test_a_span_ruler_proposes(with_pipe):
    nlp = spacy.blank("en")
    names = ("Norvex", "plant", "Bees", "honey")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "THING", "pattern": n} for n in names])
    with_pipe(nlp, proposer={"@misc": "spacy-milie.SpanGroup.v1"}, proposals="replace")
    doc = nlp(f"{TEXT} Cows eat grass. Bees make honey.")
    assert words(doc._.triples) == [("Norvex", "closed", "plant"), ("Bees", "make", "honey")]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Entities", {"Leeds"}),
        ("ClauseObjects", {"a small bakery", "Leeds", "a plant"}),
        ("DeepExPairs", {"a small bakery", "Leeds", "a plant"}),
    ],
)
def test_proposals_replace_or_add(nlp, with_pipe, name, expected):
    proposer = {"@misc": f"spacy-milie.{name}.v1"}
    replacing = with_pipe("en", proposer=proposer, proposals="replace")
    doc = replacing.get_pipe("milie")(nlp(TEXT))
    assert {triple.object.text.removesuffix(" in Leeds") for triple in doc._.triples} == expected
    adding = with_pipe("en", proposer=proposer).get_pipe("milie")(nlp(TEXT))
    assert set(adding._.triples) >= set(nlp(TEXT)._.triples)
    with pytest.raises(ValueError, match="needs"):
        replacing(TEXT)


def test_the_shipped_weights_choose_a_pathway(with_pipe):
    nlp = with_pipe("en", pathways="dynamic")
    assert nlp.get_pipe("milie").model.heads.chooser.any()
    (triple,) = nlp("The choir sang a hymn.")._.triples
    assert (repr(triple), triple.votes) == ("(The choir; sang; a hymn)", 1)


def test_explain_shows_each_pathway_and_the_votes(nlp):
    lines = explain(nlp.get_pipe("milie"), nlp("The choir sang a hymn.")).splitlines()
    steps = lines[lines.index("osp") + 1 :][:3]
    assert [line[:-6] for line in steps] == [
        "└─ object: hymn",
        "   └─ subject: choir",
        "      └─ predicate: sang",
    ]
    assert lines[-1].split(maxsplit=2)[::2] == ["6", "(The choir; sang; a hymn)"]
