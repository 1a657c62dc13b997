"""Reading and aligning labels, and the labels that the project ships."""

import json

import pytest
import spacy
from helpers import ROOT, words
from hypothesis import given
from hypothesis import strategies as st

from spacy_milie.evaluation.overlap import BenchmarkSentences
from spacy_milie.models.targets import derive_arguments, make_targets
from spacy_milie.pipes.passages import DocWords
from spacy_milie.training.alignment import align_triple
from spacy_milie.training.convert import labelled_docs
from spacy_milie.training.labels import LabelError, read_labels
from spacy_milie.triples import read_triples

EXAMPLE = ROOT / "assets/example.jsonl"


def read(folder, *lines):
    path = folder / "labels.jsonl"
    path.write_text(
        "\n".join(x if isinstance(x, str) else json.dumps(x) for x in lines), encoding="utf8"
    )
    return read_labels([path])


@given(
    st.lists(st.sampled_from(["the", "mill", "in", "Jo", "他", "inn", ","]), min_size=1), st.data()
)
def test_any_choice_of_words_aligns_to_those_words(sentence, data):
    chosen = [word for word in sentence if data.draw(st.booleans())] or sentence
    text = " ".join(sentence)
    ranges = align_triple(text, {"predicate": " ".join(chosen)})["predicate"]
    assert " ".join(text[start:end] for start, end in ranges) == " ".join(chosen)


def test_a_repeated_word_goes_with_its_neighbours():
    text = "He lived in Rome in 1990 and he died in Bath."
    assert align_triple(text, {"subject": "He", "predicate": "lived in", "object": "1990"}) == {
        "subject": [(0, 2)],
        "predicate": [(3, 8), (17, 19)],
        "object": [(20, 24)],
    }


def test_the_example_file():
    docs = labelled_docs(spacy.blank("en"), read_labels([EXAMPLE]))
    triples = [triple for doc in docs for triple in read_triples(doc)]
    assert ("the drug", "lowers blood pressure In", "mice") in words(triples)
    assert ("Orvatin", "is", "a beta blocker") in words(triples)
    assert [triple.status for triple in triples if not triple.asserted] == ["denied", "conditional"]
    assert {triple.record.core for triple in triples} == {None}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: text.replace('"text"', '"Text"').replace('"subject"', '"SUBJECT"'),
    ],
)
def test_files_as_people_save_them(tmp_path, change):
    (tmp_path / "saved.jsonl").write_bytes(change(EXAMPLE.read_text(encoding="utf8")).encode())
    assert read_labels([tmp_path]) == read_labels([EXAMPLE])


def test_every_bad_line_is_reported(tmp_path):
    def line(**triple):
        return {
            "text": "Jo started a firm",
            "triples": [{"subject": "Jo", "predicate": "started", **triple}],
        }

    bad = {
        "'company' of 'a company' is not in the sentence": line(object="a company"),
        "'art' of 'art' is not in the sentence": line(object="art"),
        "unknown field 'atribution'": line(atribution="Jo"),
        "status must be one of": line(status="rumoured"),
        "a triple with an attribution": line(attribution="Jo", status="asserted"),
        "[[0, 99]] is neither": line(object=[[0, 99]]),
        "each line must be one JSON object": "My labels",
        '"triples" must be a list': {"text": "Jo left"},
        "label format 2": {"version": 2},
    }
    with pytest.raises(LabelError) as error:
        read(tmp_path, line(), *bad.values())
    messages = str(error.value).splitlines()
    for number, (cause, message) in enumerate(zip(bad, messages, strict=True), 2):
        assert f"labels.jsonl:{number}: {cause}" in message


json_values = st.recursive(
    st.none()
    | st.integers(-1, 9)
    | st.sampled_from(["Jo", "left", "", "[is]", "denied", "\u200b"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["subject", "predicate", "object_core", "status", "implied"]), inner
        )
    ),
)


@given(json_values)
def test_any_json_is_read_whole_or_reported(tmp_path_factory, triple):
    try:
        (sentence,) = read(tmp_path_factory.getbasetemp(), {"text": "Jo left", "triples": [triple]})
    except LabelError as error:
        assert "labels.jsonl:1: " in str(error)
    else:
        assert len(read_triples(next(labelled_docs(spacy.blank("en"), [sentence])))) == 1


def test_arguments_come_from_the_compact_triples():
    # she(1) sold(2) the(3) farm(4) to(5) Jo(6) and(7) Al(8) in(9) 1990(10)
    base = ([1], [2], [3, 4])
    others = [base, ([1], [2, 3, 4, 5], [6]), ([1], [2, 3, 4, 5], [8]), ([1], [2, 3, 4, 9], [10])]
    assert derive_arguments(base, others) == [[5, 6, 7, 8], [9, 10]]


@pytest.fixture(scope="module")
def shipped(data):
    return read_labels([ROOT / "assets/labels"], sources=data)


def test_labels_survive_as_states(shipped):
    sample = shipped[::8]
    kept = 0
    for sentence, doc in zip(sample, labelled_docs(spacy.blank("xx"), sample), strict=True):
        doc_words = DocWords(doc, 0)
        kept += len(make_targets(doc_words.passage(0, len(doc_words.words)), sentence.records))
    assert kept / sum(len(sentence.records) for sentence in sample) > 0.995


def test_no_check_sentence_is_trained_on(shipped):
    checks = {sentence.text for sentence in read_labels([ROOT / "assets/checks"])}
    cases = set((ROOT / "tests/cases.txt").read_text(encoding="utf8").splitlines())
    assert (checks | cases).isdisjoint(sentence.text for sentence in shipped)


def test_benchmark_sentences_are_known_however_tokenised(data):
    benchmarks = BenchmarkSentences(data)
    sentence = (data / "CaRB/dev.tsv").read_text(encoding="utf8").split("\t")[0]
    assert "And " + sentence.replace(" ,", ",").upper() in benchmarks
    assert "Bees make honey." not in benchmarks
