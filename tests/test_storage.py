import pytest
import spacy
from helpers import words
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_milie.triples import STATUSES, Record, read_triples, write_records

NLP = spacy.blank("en")
TEXT = "Ada  Marsh sold the\nold mill to Jo , 他创办公司 and left"


def make(text, *records):
    doc = NLP(text)
    write_records(doc, records)
    return doc


ranges = st.lists(
    st.sampled_from([(0, 3), (0, 10), (5, 15), (16, 28), (32, 34), (37, 38), (38, 40), (47, 51)]),
    max_size=3,
).map(tuple)
records = st.lists(
    st.builds(
        Record,
        sent=st.just((0, len(TEXT))),
        subject=ranges,
        predicate=ranges.filter(bool),
        object=ranges,
        attribution=ranges,
        condition=ranges,
        negation=st.none() | ranges,
        implied=st.sampled_from(["", "is"]),
        votes=st.integers(0, 6),
        core=st.none() | ranges,
        arguments=st.lists(ranges, max_size=2).map(tuple),
        status=st.sampled_from(STATUSES),
        confidence=st.floats(0, 1),
    ),
    max_size=4,
)


@given(records)
def test_records_survive_a_docbin(records):
    data = DocBin(docs=[make(TEXT, *records)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(NLP.vocab)
    assert {triple.record for triple in read_triples(doc)} == set(records)
    assert len(doc._.triples) + len(doc._.claims) == len(records)


@given(records, st.integers(0, 8), st.integers(2, 5))
def test_triples_survive_joining_slicing_and_merging(records, start, length):
    doc = make(TEXT, *records)
    expected = [triple.to_dict() for triple in read_triples(doc)]
    joined = Doc.from_docs([NLP("First ."), doc])
    assert words(read_triples(joined)) == words(read_triples(doc))
    assert [t.to_dict() for t in read_triples(joined[2:].as_doc(copy_user_data=True))] == expected
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start : start + length])
    assert [triple.to_dict() for triple in read_triples(doc)] == expected


def test_format_1_opens():
    doc = NLP("So Jo did not sell the mill, said Al")
    stored = [1, [-3, 33], [[0, 2]], [[3, 15]], [[16, 24]], [[26, 33]], [], [[0, 2], [20, 24]]]
    doc.user_data["._.", "milie_records", 3, None] = [
        [*stored, [[7, 10]], [], "", "reported", 0.5, 4]
    ]
    (claim,) = doc._.claims
    assert repr(claim) == "(Jo; did not sell; the mill) reported: said Al"
    assert (claim.object.core, claim.negated, claim.confidence, claim.votes) == (
        "mill",
        True,
        0.5,
        4,
    )


def test_a_newer_format_is_refused():
    doc = NLP("Jo left")
    doc.user_data["._.", "milie_records", 0, None] = [[2, "new"]]
    with pytest.raises(ValueError, match=r"format 2.*Upgrade"):
        read_triples(doc)


def test_slot_text_and_spans():
    record = Record((0, 51), ((0, 10),), ((37, 38), (40, 42)), ((16, 28), (47, 51)))
    (triple,) = make(TEXT, record)._.triples
    assert words([triple]) == [("Ada  Marsh", "他公司", "the old mill left")]
    assert [span.text for span in triple.predicate.spans] == ["他创办公司"] * 2


def test_empty_and_implied_slots():
    first, second = make(
        "Ghent, Belgium grew",
        Record((0, 19), ((0, 5),), (), ((7, 14),), implied="is in"),
        Record((0, 19), ((0, 5),), ((15, 19),)),
    )._.triples
    assert (first.predicate.text, bool(first.predicate), first.implied) == ("is in", True, True)
    assert (second.object.text, bool(second.object), second.object.root) == ("", False, None)


def test_a_span_has_only_the_triples_inside_it():
    doc = make("Jo sold the mill", Record((0, 16), ((0, 2),), ((3, 7),), ((8, 16),)))
    assert [len(span._.triples) for span in (doc[:], doc[:3], doc[1:], doc[2:2])] == [1, 0, 0, 0]


def test_triples_compare_by_offsets_and_status():
    record = Record((0, 7), ((0, 2),), ((3, 7),))
    plain, unsure, denied = (
        read_triples(make("Jo left", variant))[0]
        for variant in (record, record._replace(confidence=0.2), record._replace(status="denied"))
    )
    assert plain == unsure != denied
    assert len({plain, unsure, denied}) == 2
