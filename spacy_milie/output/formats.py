"""Choose a writer, and write so that a failure leaves the old file as it was."""

import glob
import os
import shutil
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from .findings import Docs, Findings, as_findings

Writer = Callable[[Iterable[Findings], BinaryIO], None]

# Imported when chosen: pyarrow, rdflib and networkx each take a while.
_WRITERS = {
    "txt": ("terminal", "write_table"),
    "jsonl": ("tables", "write_jsonl"),
    "csv": ("tables", "write_csv"),
    "tsv": ("tables", "write_csv"),
    "parquet": ("tables", "write_parquet"),
    "graphml": ("graph", "write_graphml"),
    "ttl": ("rdf", "write_turtle"),
    "html": ("page", "write_page"),
    "spacy": ("docbin", "write_docbin"),
}
FORMATS = tuple(_WRITERS)


def choose_format(path: Path | None, name: str | None) -> str:
    """Also checks the path, so that a long run does not end in that error."""
    chosen = name or (path.suffix.lower().lstrip(".") if path else "txt")
    if chosen not in _WRITERS:
        raise ValueError(f"The output's extension or format must be one of {', '.join(FORMATS)}.")
    if path and not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} for the output.")
    if path and path.exists() and not path.is_file():
        raise ValueError(f"The output {path} is not a plain file.")
    return chosen


def load_writer(name: str) -> Writer:
    module, function = _WRITERS[name]
    writer = getattr(import_module(f".{module}", __package__), function)
    return partial(writer, separator="\t") if name == "tsv" else writer


def write_file(findings: Iterable[Findings], path: Path, name: str) -> None:
    path = path.resolve()
    unfinished = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with unfinished.open("wb") as file:
            if path.exists():
                shutil.copymode(path, unfinished)
            load_writer(name)(findings, file)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def remove_unfinished(path: Path) -> None:
    """What runs left that were killed while they wrote. No other run may be at work."""
    path = path.resolve()
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.[0-9]*.part"):
        leftover.unlink()


def write(docs: Docs, path: str | Path, *, claims: bool = False, format: str | None = None) -> None:
    """Write documents that have triples, in the format of the path's extension."""
    name = choose_format(Path(path), format)
    write_file(as_findings(docs, claims=claims, store=name == "spacy"), Path(path), name)
