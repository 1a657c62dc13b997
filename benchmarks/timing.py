"""What the benchmarks share: their text, their clock and their table."""

import platform
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from spacy.tokens import Doc

from spacy_milie.evaluation.pronouns import read_running_text
from spacy_milie.evaluation.tables import Row, save_tables
from spacy_milie.models.hardware import has_fast_bfloat16

PARSER = "en_core_web_sm"


def read_paragraphs() -> list[str]:
    return read_running_text(Path("assets/public/xquad/xquad.en.json"))


def use(docs: Iterable[Doc]) -> None:
    """Users read the triples, so the getter and the slots' text are timed too."""
    for doc in docs:
        for triple in doc._.triples:
            _ = triple.subject.text, triple.predicate.text, triple.object.text


def seconds(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """The least time of each job. They take turns, so that a busy spell hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [min(record) for record in times]


def row(name: str, first: float, second: float, count: float) -> Row:
    times = f"{first / count * 1e3:.2f} / {second / count * 1e3:.2f} ms"
    return figure(name, times) | {"Ratio": f"{first / second:.2f}×"}


def figure(name: str, value: str) -> Row:
    return {"Measure": name, "Ratio": "", "Per sentence, or in all": value}


def report(rows: Iterable[Row], output: Path) -> None:
    """Rows are printed as they come, for they take minutes."""
    done = []
    for measured in rows:
        print(*measured.values(), flush=True)
        done.append(measured)
    precision = "bfloat16" if has_fast_bfloat16(torch.device("cpu")) else "float32"
    title = f"{platform.machine()}, {torch.get_num_threads()} threads, {precision}"
    save_tables({title: done}, output)
