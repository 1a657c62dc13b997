import os
from pathlib import Path

import pytest
import spacy
import srsly
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("milie").load()
    return nlp


@pytest.fixture(scope="session")
def with_pipe(nlp):
    """Add a pipe with its own settings to a pipeline, without loading the weights again."""

    def add(pipeline, **config):
        pipeline = spacy.blank(pipeline) if isinstance(pipeline, str) else pipeline
        pipeline.add_pipe("milie", config=config).model = nlp.get_pipe("milie").model
        return pipeline

    return add


@pytest.fixture(scope="session")
def mirror():
    """The public data, laid out as OWNER/REPO/COMMIT/PATH."""
    folder = Path(os.environ.get("MILIE_TEST_DATA", ROOT / "no-data"))
    if not folder.is_dir():
        pytest.skip("MILIE_TEST_DATA names no folder with the public data")
    return folder.resolve()


@pytest.fixture(scope="session")
def data(mirror, tmp_path_factory):
    """The public data, laid out as `spacy project assets` leaves it."""
    project = tmp_path_factory.mktemp("data")
    for asset in srsly.read_yaml(ROOT / "project.yml")["assets"]:
        (project / asset["dest"]).parent.mkdir(parents=True, exist_ok=True)
        (project / asset["dest"]).symlink_to(mirror / asset["url"].removeprefix("${vars.base}/"))
    return project / "assets/public"
