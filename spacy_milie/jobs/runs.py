"""From the user's sources to an output, in one call."""

import io
import logging
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from tqdm import tqdm

from ..output.findings import Findings
from ..output.formats import choose_format, load_writer, remove_unfinished, write_file
from ..reading.documents import Document, Fault, ReadOptions
from ..reading.parts import Part, cut_parts, make_batches
from ..reading.sources import find_sources, read_sources
from .engines import ENGINES, run_tasks
from .extractor import Extractor, unpack
from .journal import Journal, open_journal

Sources = str | Path | Iterable[str | Path]

_log = logging.getLogger("spacy_milie")


@dataclass
class Summary:
    documents: int = 0
    rows: int = 0
    faults: list[Fault] = field(default_factory=list)


def extract(
    sources: Sources, output: str | Path | None = None, *, format: str | None = None, **options: Any
) -> Summary:
    """Do what `milie extract` does: with no `output`, print. The options are those of `Run`."""
    path = None if output is None or str(output) == "-" else Path(output)
    name = choose_format(path, format)
    run = Run(sources, output=path, store=name == "spacy", **options)
    if path is None and not hasattr(sys.stdout, "buffer"):  # as in a notebook
        load_writer(name)(run, printed := io.BytesIO())
        print(printed.getvalue().decode("utf-8-sig"), end="")
    elif path is None:
        sys.stdout.flush()
        load_writer(name)(run, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:
        with open_journal(path, run.extractor.fingerprint()) as journal:
            remove_unfinished(path)
            write_file(run.through(journal), path, name)
    return run.summary


def stream(sources: Sources, **options: Any) -> "Run":
    """Extract as the result is read, for `to_rows`, `to_networkx` and the like."""
    return Run(sources, **{"claims": True, **options})


class Run:
    """Iterable once over the findings of the sources. `summary` grows as it goes."""

    def __init__(
        self,
        sources: Sources,
        *,
        lang: str = "en",
        model: str | Path | Language | None = None,
        extractor: str = "milie",
        claims: bool = False,
        input_format: str | None = None,
        text_key: str | None = None,
        id_key: str | None = None,
        encoding: str = "utf-8",
        engine: str = "local",
        jobs: int = 1,
        progress: bool = False,
        output: Path | None = None,
        store: bool = False,
        **settings: Any,
    ) -> None:
        """`settings` go to the pipe."""
        if engine not in ENGINES:
            raise ValueError(f"The engine must be one of {', '.join(ENGINES)}.")
        if jobs < 1:
            raise ValueError(f"jobs must be 1 or more, not {jobs}.")
        self._engine, self._jobs, self._progress = engine, jobs, progress
        self._options = ReadOptions(input_format, text_key, id_key, encoding)
        names = [sources] if isinstance(sources, str | Path) else sources
        self._sources = find_sources(names, self._options, [output] if output else [])
        if isinstance(model, str | Path) and Path(model).is_dir():
            model = Path(model).resolve()
        pipeline = str(model) if isinstance(model, Path) else model
        self.extractor = Extractor(lang, pipeline, extractor, settings, claims, store)
        self.summary = Summary()
        # A wrong setting fails here, and not in each worker.
        _log.info("Reading %s with %s", self.extractor.nlp.lang, self.extractor.parser)

    def __iter__(self) -> Iterator[Findings]:
        tasks = ((b"", batch) for batch in self._batches())
        results = run_tasks(self.extractor, tasks, self._engine, self._jobs)
        with self._bar() as bar, closing(results):
            for _, result in results:
                findings = self._counted(result)
                bar.update(sum(len(part.text) for part in findings))
                yield from findings

    def through(self, journal: Journal) -> Iterator[Findings]:
        """Finish the batches that the journal lacks, and only then give all of them."""
        keys: list[bytes] = []
        sizes: deque[int] = deque()

        def tasks() -> Iterator[tuple[bytes, list[Part]]]:
            for batch in self._batches():
                keys.append(journal.key(batch))
                size = sum(len(part.prose.original) for part in batch)
                if keys[-1] in journal:
                    bar.update(size)
                else:
                    sizes.append(size)
                    yield keys[-1], batch

        results = run_tasks(self.extractor, tasks(), self._engine, self._jobs)
        with self._bar() as bar, closing(results):
            for key, result in results:
                journal[key] = result
                bar.update(sizes.popleft())
        return (part for key in keys for part in self._counted(journal[key]))

    def _batches(self) -> Iterator[list[Part]]:
        verbatim = self.extractor.store
        return make_batches(p for d in self._documents() for p in cut_parts(d, verbatim=verbatim))

    def _documents(self) -> Iterator[Document]:
        for item in read_sources(self._sources, self._options):
            if isinstance(item, Fault):
                self.summary.faults.append(item)
                with tqdm.external_write_mode(sys.stderr):
                    _log.warning("%s", item)
            else:
                self.summary.documents += 1
                yield item
        if self.summary.faults and not self.summary.documents:
            raise ValueError(f"No document could be read. {self.summary.faults[0]}")

    def _counted(self, result: bytes) -> list[Findings]:
        findings = unpack(result)
        self.summary.rows += sum(len(part.rows) for part in findings)
        return findings

    def _bar(self) -> tqdm:
        """Its length comes from reading the files once more, which a pipe does not allow."""
        total = None
        if self._progress and all(isinstance(s, str) or s.is_file() for s in self._sources):
            items = read_sources(self._sources, self._options)
            total = sum(len(item.text) for item in items if isinstance(item, Document))
        return tqdm(
            total=total, unit=" characters", unit_scale=True, disable=not self._progress, delay=1
        )
