"""The pipe does what spaCy users expect of any component."""

import pickle
import subprocess
import sys

import pytest
import spacy
import srsly
import torch
from helpers import TEXT, everything, words
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_milie.triples import read_triples, write_records


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(
        command, check=True, stdout=subprocess.PIPE, text=True, timeout=120
    ).stdout


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    nlp.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    return folder


def test_two_processes_after_the_parent_has_used_torch():
    code = """if True:
        import sys, spacy, torch
        torch.set_num_threads(2)
        spacy.prefer_gpu()
        spacy.require_cpu()
        nlp = spacy.blank("en")
        nlp.add_pipe("milie")
        texts = [sys.argv[1], "Bees make honey.", ""] * 20
        alone = [repr(doc._.triples + doc._.claims) for doc in nlp.pipe(texts)]
        docs = nlp.pipe(texts, n_process=2, batch_size=8)
        shared = [repr(doc._.triples + doc._.claims) for doc in docs]
        print(alone == shared, shared[1])
    """
    assert run_python(code, TEXT) == "True [(Bees; make; honey)]\n"


def test_prefer_gpu():
    try:
        has_gpu = spacy.prefer_gpu()
        nlp = spacy.blank("en")
        pipe = nlp.add_pipe("milie")
        assert words(nlp("Bees make honey.")._.triples) == [("Bees", "make", "honey")]
        assert (pipe.model.heads.empty.device.type != "cpu") == has_gpu
    finally:
        spacy.require_cpu()


def test_a_saved_pipeline_is_whole_and_takes_new_settings(nlp, saved, monkeypatch):
    monkeypatch.setattr(torch, "load", None)
    monkeypatch.setattr("spacy_milie.pipes.milie.load_weights", None)
    loaded = spacy.load(saved, config={"components.milie.max_triples": 1})
    assert len(read_triples(loaded(TEXT))) == 2
    text = "这家银行收购了一家公司。 The café sold ½ of its stock."
    loaded.get_pipe("milie").settings = nlp.get_pipe("milie").settings
    assert [t.record for t in read_triples(loaded(text))] == [
        t.record for t in read_triples(nlp(text))
    ]


def test_a_newer_saved_pipe_is_refused(tmp_path):
    srsly.write_json(tmp_path / "cfg", {"version": 2})
    with pytest.raises(ValueError, match=r"format 2.*Upgrade"):
        spacy.blank("en").add_pipe("milie").from_disk(tmp_path, exclude=["vocab"])


def test_bytes(with_pipe):
    source, target = with_pipe("en"), spacy.blank("en")
    target.add_pipe("milie", config={"weights": "nowhere"})
    target.from_bytes(source.to_bytes())
    assert everything(target(TEXT)) == everything(source(TEXT)) != []


def test_pickle_for_workers_that_are_spawned(with_pipe):
    source = with_pipe("en")
    expected = everything(source(TEXT))
    assert everything(pickle.loads(pickle.dumps(source))(TEXT)) == expected


def test_sourcing_the_pipe(nlp):
    other = spacy.blank("en")
    other.add_pipe("milie", source=nlp, name="facts")
    assert words(other(TEXT)._.triples) == words(nlp(TEXT)._.triples)


def test_a_docbin_opens_with_no_model(nlp, tmp_path):
    doc = nlp(TEXT)
    DocBin(docs=[doc], store_user_data=True).to_disk(tmp_path / "docs.spacy")
    code = """if True:
        import sys, spacy, spacy_milie
        (doc,) = spacy.tokens.DocBin().from_disk(sys.argv[1]).get_docs(spacy.vocab.Vocab())
        print(doc._.triples, doc._.claims)
    """
    assert run_python(code, tmp_path / "docs.spacy") == f"{doc._.triples} {doc._.claims}\n"


def test_joined_documents(nlp):
    docs = [nlp("Bees make honey."), nlp(TEXT)]
    assert words(Doc.from_docs(docs)._.triples) == words(docs[0]._.triples + docs[1]._.triples)


def test_merging_entities_afterwards(nlp):
    doc = nlp("Ada Marsh founded the Bank of New Zealand in May 1901.")
    before, tokens = everything(doc), len(doc)
    doc = nlp.create_pipe("merge_entities")(doc)
    assert len(doc) < tokens
    assert everything(doc) == before != []
    assert doc._.triples[0].subject.root.text == "Ada Marsh"


def test_evaluate(nlp):
    reference = nlp(TEXT)
    write_records(reference, everything(reference)[:2])
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), reference)])
    assert (scores["triples_p"], scores["triples_r"], scores["triples_status_acc"]) == (0.5, 1, 1)
