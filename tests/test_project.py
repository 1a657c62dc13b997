"""The spaCy project, the command and the built packages, run as users run them."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
import spacy
import srsly
from helpers import ROOT, words

from spacy_milie.evaluation.assets import verified_assets


def run(folder, *arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("public"))
    return tmp_path


def test_assets_and_a_tiny_training_run(project, mirror):
    run(project, "spacy", "project", "assets", ".", "--vars.base", mirror)
    lines = (ROOT / "assets/labels/en.jsonl").read_text(encoding="utf8").splitlines(keepends=True)
    (project / "few.jsonl").write_text("".join(lines[:: len(lines) // 60]), encoding="utf8")
    settings = ["--vars.labels", "few.jsonl", "--vars.steps", "3", "--vars.weights", "weights"]
    output = run(project, "spacy", "project", "run", "train", ".", *settings)
    assert "held out (en_core_web_sm)" in output
    nlp = spacy.blank("en")
    nlp.add_pipe("milie", config={"weights": str(project / "weights")}).load()

    (project / "assets/public/CaRB/dev.tsv").write_text("cut short")
    with pytest.raises(OSError, match=r"dev\.tsv has the wrong checksum"):
        verified_assets(project)


def test_fine_tuning_on_own_labels(project):
    text = "The valve regulates the flow of coolant."
    srsly.write_jsonl(
        project / "own.jsonl", [{"text": text, "triples": [["valve", "regulates", "flow"]]}] * 4
    )
    settings = ["--vars.own_labels", "own.jsonl", "--vars.own_steps", "30"]
    run(project, "spacy", "project", "run", "finetune", ".", *settings)
    nlp = spacy.blank("en")
    nlp.add_pipe("milie", config={"weights": str(project / "training/own-weights")})
    assert ("valve", "regulates", "flow") in words(nlp(text)._.triples)
    assert words(nlp("Bees make honey.")._.triples) == [("Bees", "make", "honey")]


def test_spacy_package_needs_no_download(project):
    run(
        project,
        "spacy",
        "project",
        "run",
        "package",
        ".",
        "--vars.weights",
        ROOT / "spacy_milie/weights",
    )
    (wheel,) = project.glob("packages/*/dist/*.whl")
    zipfile.ZipFile(wheel).extractall(site := project / "site")
    assert "spacy-milie" in next(site.glob("*.dist-info/METADATA")).read_text().replace("_", "-")
    offline = {
        **os.environ,
        "PYTHONPATH": str(site),
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(project),
    }
    output = run(
        project, "spacy_milie", "extract", "Bees make honey.", "--model", "en_milie", env=offline
    )
    assert output.splitlines()[2].split()[:3] == ["Bees", "make", "honey"]


def test_the_wheel_extracts_outside_the_checkout(tmp_path):
    shutil.copytree(ROOT / "spacy_milie", tmp_path / "source/spacy_milie")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path / "source")
    run(tmp_path, "pip", "install", "--no-deps", "--target", "site", "./source")
    text = "\ufeffBees make honey. Jo said that cows eat grass."
    # `python -m` looks in the working folder first.
    page = run(tmp_path / "site", "spacy_milie", "extract", "-", "--format", "html", input=text)
    assert '["Bees","make","honey"]' in page
    assert '["cows","eat","grass"]' not in page
