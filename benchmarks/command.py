"""What `milie extract` adds to `nlp.pipe`, for every output format."""

import resource
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import srsly
import typer
from timing import Row, figure, read_paragraphs, report, row, seconds, use

from spacy_milie.jobs.extractor import Extractor
from spacy_milie.jobs.journal import open_journal
from spacy_milie.jobs.runs import Run
from spacy_milie.output import findings
from spacy_milie.output.formats import FORMATS, write_file

SENTENCES_A_PARAGRAPH = 5


@contextmanager
def time_in(owner: object, name: str) -> Iterator[list[float]]:
    """The time of each call of a function."""
    function, times = getattr(owner, name), []

    def timed(*arguments: object) -> object:
        start = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - start)
        return result

    with mock.patch.object(owner, name, timed):
        yield times


def measure(sentences: int, folder: Path) -> Iterator[Row]:
    """One extraction serves all formats. The yardstick is its own time inside `nlp.pipe`."""
    paragraphs = read_paragraphs()
    texts = islice(cycle(paragraphs), sentences // SENTENCES_A_PARAGRAPH)
    srsly.write_jsonl(source := folder / "in.jsonl", ({"text": text} for text in texts))
    run = Run(source, store=True)
    nlp = run.extractor.nlp
    use(nlp.pipe(paragraphs[:10]))
    with open_journal(folder / "out", run.extractor.fingerprint()) as journal:
        with time_in(Extractor, "annotate") as piping, time_in(findings, "store_doc") as storing:
            (extracting,) = seconds(lambda: run.through(journal), rounds=1)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield figure(f"Peak memory before writing, {sentences:,} sentences", f"{peak} MB")
        for name in FORMATS:
            writing = partial(write_file, run.through(journal), folder / f"out.{name}", name)
            whole = extracting + seconds(writing, rounds=1)[0] - sum(storing) * (name != "spacy")
            yield row(f"Into .{name} / `nlp.pipe`", whole, sum(piping), sentences)
    times = seconds(
        lambda: list(Run(paragraphs, model=nlp)), lambda: use(nlp.pipe(paragraphs)), rounds=2
    )
    count = len(paragraphs) * SENTENCES_A_PARAGRAPH
    yield row("`stream` / `nlp.pipe` in its own batches", *times, count)


def main(output: Path, sentences: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report(measure(sentences, Path(folder)), output)


if __name__ == "__main__":
    typer.run(main)
