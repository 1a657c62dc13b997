"""Tables and graphs, from triples that the tests set."""

import csv
import io
import json

import networkx
import pandas
import pytest
import rdflib
import spacy
from helpers import labelled, words
from spacy.tokens import DocBin

import spacy_milie
from spacy_milie.output.findings import as_findings
from spacy_milie.output.terminal import write_table

NASTY = '=HYPERLINK("x") <b>&\x1b[31m\\ """ 🙂'


@pytest.fixture(scope="module")
def parser():
    return spacy.load("en_core_web_sm")


def bees(**fields):
    return labelled("Bees make honey.", ("Bees", "make", "honey"), **fields)


def edges(docs, **options):
    return list(spacy_milie.to_networkx(docs, **options).edges(data="label"))


def test_every_table_has_the_same_rows(tmp_path):
    docs = [(bees(), "a"), (labelled("So 蜜蜂 sting.", ("蜜蜂", "sting", "")), 7)]
    rows = list(spacy_milie.to_rows(docs))
    assert [(r["doc_id"], r["subject"], r["subject_offsets"]) for r in rows] == [
        ("a", "Bees", [[0, 4]]),
        ("7", "蜜蜂", [[3, 5]]),
    ]
    for name in ("jsonl", "csv", "tsv", "parquet"):
        spacy_milie.write(docs, tmp_path / f"t.{name}")
    assert list(map(json.loads, (tmp_path / "t.jsonl").read_bytes().splitlines())) == rows
    frames = [
        spacy_milie.to_dataframe(docs),
        pandas.read_csv(tmp_path / "t.csv"),
        pandas.read_csv(tmp_path / "t.tsv", sep="\t"),
        pandas.read_parquet(tmp_path / "t.parquet"),
    ]
    for frame in frames:
        assert list(frame.columns) == list(rows[0])
        assert frame[["subject", "negated"]].values.tolist() == [["Bees", False], ["蜜蜂", False]]


@pytest.mark.parametrize("name", ["csv", "jsonl", "parquet", "graphml", "ttl", "html", "txt"])
def test_claims_stay_out_unless_asked_for(tmp_path, name):
    doc = labelled("Bees make honey.", ("Bees", "make", "honey"), status="denied")
    path = tmp_path / f"t.{name}"
    sizes = []
    for claims in (False, True):
        spacy_milie.write(doc, path, claims=claims)
        sizes.append(path.read_bytes().count(b"denied"))
    assert sizes[0] < sizes[1]


def test_text_stays_text(tmp_path):
    doc = labelled(f"{NASTY} owns it", (NASTY, "owns", "it"))
    for name in ("csv", "ttl", "graphml"):
        spacy_milie.write(doc, tmp_path / f"t.{name}")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["subject"] == f"'{NASTY}"
    graph = rdflib.Graph().parse(tmp_path / "t.ttl")
    assert rdflib.Literal(doc.text) in set(graph.objects())
    assert NASTY.replace("\x1b", "") in networkx.read_graphml(tmp_path / "t.graphml")
    write_table(as_findings(doc, claims=False), screen := io.BytesIO())
    assert b"\x1b" not in screen.getvalue()


def test_one_edge_for_a_fact_with_all_its_evidence(tmp_path):
    docs = [bees(confidence=0.5), labelled("Here bees Make honey", ("bees", "Make", "honey"))]
    docs.append(labelled("wasps eat bees", ("wasps", "eat", "bees")))
    spacy_milie.write(docs, tmp_path / "g.graphml")
    graph = networkx.read_graphml(tmp_path / "g.graphml")
    assert set(graph) == {"bees", "honey", "wasps"}
    edge = graph.edges["bees", "honey"]
    assert (edge["count"], edge["confidence"]) == (2, 1.0)
    assert [source["doc_id"] for source in json.loads(edge["evidence"])] == ["0", "1"]


def test_a_negated_fact_or_a_claim_is_never_a_plain_edge(tmp_path):
    docs = [
        labelled("No bank lent money", ("No bank", "lent", "money"), negation=((0, 2),)),
        labelled("Jo lent money", ("Jo", "lent", "money"), status="reported"),
        labelled("Al lent money", ("Al", "lent", "money")),
    ]
    assert [label for *_, label in edges(docs, claims=True)] == [
        "lent [negated]",
        "lent [reported]",
        "lent",
    ]
    spacy_milie.write(docs, tmp_path / "g.ttl", claims=True)
    written, built = rdflib.Graph().parse(tmp_path / "g.ttl"), spacy_milie.to_rdf(docs, claims=True)
    assert written.isomorphic(built)
    plain = [tuple(map(str, triple)) for triple in written if "relation" in triple[1]]
    assert plain == [("urn:milie:thing:Al", "urn:milie:relation:lent", "urn:milie:thing:money")]


def test_a_surname_joins_its_full_name_within_a_document(parser):
    first = labelled(
        "Mary Smith sold the mill. Smith left Paris. She bought a boat.",
        *[("Mary Smith", "sold", "mill"), ("Smith", "left", "Paris"), ("She", "bought", "boat")],
        nlp=parser,
    )
    second = labelled("Smith left Rome.", ("Smith", "left", "Rome"), nlp=parser)
    assert [edge[0] for edge in edges([first, second])] == ["Mary Smith"] * 3 + ["Smith"]


@pytest.mark.parametrize(
    ("text", "triples"),
    [
        (
            "Mary Smith met John Smith. Smith left Rome.",
            [("Mary Smith", "met", "John Smith"), ("Smith", "left", "Rome")],
        ),
        (
            "Tom Baker won votes. Mrs. Baker wrote books.",
            [("Tom Baker", "won", "votes"), ("Mrs. Baker", "wrote", "books")],
        ),
        ("Henry Ford founded Ford.", [("Henry Ford", "founded", "Ford")]),
        (
            "New York has parks. York has walls.",
            [("New York", "has", "parks"), ("York", "has", "walls")],
        ),
    ],
)
def test_a_doubtful_surname_stays_apart(parser, text, triples):
    graph = spacy_milie.to_networkx(labelled(text, *triples, nlp=parser))
    assert set(graph) == {name for triple in triples for name in triple[::2]}


@pytest.mark.parametrize("subject", ["She", "Her brother", "他"])
def test_what_only_its_document_explains_is_not_merged(subject):
    doc = labelled(f"{subject} left Rome", (subject, "left", "Rome"))
    assert len(spacy_milie.to_networkx([(doc, "same id"), (doc, "same id")])) == 3


def test_facts_with_no_object_do_not_meet():
    docs = [labelled(f"{name} sank", (name, "sank", "")) for name in ("Ada", "Bo")]
    assert networkx.number_weakly_connected_components(spacy_milie.to_networkx(docs)) == 2


def test_a_docbin_keeps_ids_and_leaves_the_documents_alone(tmp_path):
    doc = bees()
    spacy_milie.write([(doc, "a")], tmp_path / "d.spacy")
    (stored,) = DocBin().from_disk(tmp_path / "d.spacy").get_docs(doc.vocab)
    assert (stored.user_data["id"], words(stored._.triples)) == ("a", words(doc._.triples))
    assert "id" not in doc.user_data


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("old")
    path.chmod(0o600)
    with pytest.raises(TypeError, match="Expected a Doc"):
        spacy_milie.write([bees(), "text"], path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
    spacy_milie.write(bees(), path)
    assert path.stat().st_mode & 0o777 == 0o600
