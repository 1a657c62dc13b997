"""What `milie extract` adds to `nlp.pipe`, for every output format."""

import resource
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import srsly
import typer
from timing import Row, figure, read_paragraphs, report, row, seconds, use

from spacy_milie.jobs.journal import open_journal
from spacy_milie.jobs.runs import Run
from spacy_milie.output.formats import FORMATS, write_file

SENTENCES_A_PARAGRAPH = 5
# `nlp.pipe`'s time is linear, so it is timed on so many paragraphs and scaled.
SAMPLE = 720


def measure(sentences: int, folder: Path) -> Iterator[Row]:
    """One extraction serves all formats. It keeps each `Doc`, which only a DocBin needs."""
    texts = list(islice(cycle(read_paragraphs()), sentences // SENTENCES_A_PARAGRAPH))
    srsly.write_jsonl(source := folder / "in.jsonl", ({"text": text} for text in texts))
    run = Run(source, store=True)
    nlp = run.extractor.nlp
    use(nlp.pipe(texts[:60]))

    def plain() -> float:
        (taken,) = seconds(lambda: use(nlp.pipe(texts[:SAMPLE])), rounds=1)
        return taken * sum(map(len, texts)) / sum(map(len, texts[:SAMPLE]))

    with open_journal(folder / "out", run.extractor.fingerprint()) as journal:
        start = time.perf_counter()
        run.through(journal)
        extracting = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        yield figure(f"Peak memory before writing, {sentences:,} sentences", f"{peak} MB")
        baseline = plain()
        for name in FORMATS:
            findings = run.through(journal)
            start = time.perf_counter()
            write_file(findings, folder / f"out.{name}", name)
            whole = extracting + time.perf_counter() - start
            yield row(f"Into .{name} / `nlp.pipe`", whole, baseline, sentences)


def main(output: Path, sentences: int = 10_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report(measure(sentences, Path(folder)), output)


if __name__ == "__main__":
    typer.run(main)
