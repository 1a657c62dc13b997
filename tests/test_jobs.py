"""Whole runs, from files to an output."""

import json
import signal
import subprocess
import sys

import pytest
import spacy
import srsly
from helpers import ROOT, words
from spacy.tokens import DocBin
from typer.testing import CliRunner

import spacy_milie
from spacy_milie.cli import app
from spacy_milie.jobs.journal import open_journal
from spacy_milie.reading import parts

TEXTS = [
    "Bees make honey.",
    "Cows eat grass.",
    "Jo sold the mill.",
    "Wasps build nests.",
    "Al owns a boat.",
]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "_BATCH_PARTS", 2)
    srsly.write_jsonl(path := tmp_path / "in.jsonl", [{"text": text} for text in TEXTS])
    return path


@pytest.fixture
def expected(corpus, with_pipe):
    rows = list(spacy_milie.to_rows(spacy_milie.stream(corpus, model=with_pipe("en"))))
    assert [row["sentence"] for row in rows] == TEXTS
    return rows


def killed_run(*arguments):
    command = [sys.executable, ROOT / "tests/killed_run.py", *arguments]
    return subprocess.run(command, timeout=240).returncode


def test_a_folder_through_the_command(tmp_path, caplog):
    sources = {
        "a.md": "# Sale\r\nMary **Smith** sold [the mill](http://a.b).\r\nShe bought a boat.",
        "b.csv": 'id,text\nx,Jo said that cows eat grass.\ny,"Open\n',
    }
    for name, text in sources.items():
        (tmp_path / name).write_bytes(text.encode())
    result = CliRunner().invoke(app, ["extract", str(tmp_path), "-o", str(tmp_path / "out.jsonl")])
    assert (result.exit_code, "b.csv:3: a quote" in caplog.text) == (3, True)
    sale, boat, said = srsly.read_jsonl(tmp_path / "out.jsonl")
    assert [sources["a.md"][a:b] for a, b in sale["subject_offsets"]] == ["Mary", "Smith"]
    assert (sale["object"], boat["subject_resolved"]) == ("the mill", "Mary Smith")
    assert (said["doc_id"], said["predicate"]) == ("x", "said")
    assert {path.name for path in tmp_path.iterdir()} == {*sources, "out.jsonl"}


def test_claims_through_the_command():
    text = "\ufeffBees make honey. Jo said that cows eat grass."
    result = CliRunner().invoke(app, ["extract", "-", "--claims", "--format", "jsonl"], input=text)
    fields = ("subject", "predicate", "object", "status", "attribution")
    assert [tuple(map(json.loads(line).get, fields)) for line in result.stdout.splitlines()] == [
        ("Bees", "make", "honey", "asserted", None),
        ("Jo", "said", "cows eat grass", "asserted", None),
        ("cows", "eat", "grass", "reported", "Jo said"),
    ]


def test_a_text_past_spacys_limit(tmp_path, with_pipe):
    text = "Bees make honey.\r\n\r\n" + " \r\n" * 400_000 + "Cows eat grass."
    (tmp_path / "long.txt").write_bytes(text.encode())
    rows = list(spacy_milie.to_rows(spacy_milie.stream(tmp_path, model=with_pipe("en"))))
    assert [text[slice(*row["object_offsets"][0])] for row in rows] == ["honey", "grass"]


def test_docbins_out_and_in(tmp_path, nlp, monkeypatch):
    monkeypatch.setattr(parts, "LONGEST_PART", 30)
    (tmp_path / "a.txt").write_bytes((text := "\r\n\r\n".join(TEXTS)).encode())
    spacy_milie.extract(tmp_path / "a.txt", tmp_path / "a.spacy", model=nlp)
    (doc,) = DocBin().from_disk(tmp_path / "a.spacy").get_docs(nlp.vocab)
    assert (doc.text, len(doc._.triples)) == (text, 5)
    DocBin(docs=[spacy.blank("en")("Bees make wax.")]).to_disk(tmp_path / "b.spacy")
    again = spacy_milie.stream([tmp_path / "a.spacy", tmp_path / "b.spacy"], model=nlp)
    found = spacy_milie.to_dataframe(again)[["subject", "predicate", "object"]]
    assert list(map(tuple, found.values)) == [*words(doc._.triples), ("Bees", "make", "wax")]


def test_a_run_that_reads_nothing_leaves_the_output(tmp_path, corpus, nlp):
    (output := tmp_path / "out.csv").write_text("old")
    with pytest.raises(ValueError, match="--text-key"):
        spacy_milie.extract(corpus, output, model=nlp, text_key="body")
    assert (output.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)


def test_two_runs_cannot_share_an_output(tmp_path, corpus, nlp):
    with open_journal(tmp_path / "out.csv", ""), pytest.raises(OSError, match="Another run"):
        spacy_milie.extract(corpus, tmp_path / "out.csv", model=nlp)


def test_two_processes_give_the_same_rows(corpus, expected, with_pipe):
    run = spacy_milie.stream(corpus, model=with_pipe("en"), jobs=2)
    assert list(spacy_milie.to_rows(run)) == expected


def test_a_killed_run_resumes(tmp_path, corpus, expected):
    (output := tmp_path / "out.jsonl").write_text("old")
    assert (killed_run(corpus, output, "local"), output.read_text()) == (-signal.SIGKILL, "old")
    (tmp_path / ".out.jsonl.123.part").touch()
    assert killed_run(corpus, output, "local") == 0
    assert list(srsly.read_jsonl(output)) == expected
    assert (tmp_path / "seen.log").read_text().splitlines() == TEXTS[:4] + TEXTS[2:]
    assert not list(tmp_path.glob(".*"))


def test_ray_gives_the_same_rows_though_a_worker_is_killed(tmp_path, corpus, expected, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    assert killed_run(corpus, tmp_path / "out.jsonl", "ray") == 0
    assert list(srsly.read_jsonl(tmp_path / "out.jsonl")) == expected
    assert (tmp_path / "seen.log").read_text().count("Wasps") == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "t.xlsx"}, "csv, tsv"),
        ({"engine": "spark"}, "local, ray"),
        ({"extractor": "clausie"}, "milie, deepex"),
        ({"encoding": "klingon"}, "windows-1252"),
        ({"lang": "klingon"}, "cannot read the language"),
    ],
)
def test_wrong_options_name_the_valid_ones(options, message):
    with pytest.raises(ValueError, match=message):
        spacy_milie.extract("Bees make honey.", **options)
