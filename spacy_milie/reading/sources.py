"""From what the user names (texts, files, folders, standard input) to documents."""

import logging
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from .documents import Document, Fault, ReadOptions, find_damage, printable, read_lines
from .records import read_csv, read_jsonl, read_parquet

FORMATS = ("txt", "md", "jsonl", "csv", "tsv", "parquet", "spacy")
STANDARD_INPUT = Path("-")

_ALIASES = {"text": "txt", "markdown": "md", "ndjson": "jsonl"}
# A mistyped name must not pass for a sentence.
_LIKE_A_PATH = re.compile(
    rf"[!-~]+|.*/|.*\.(?:{'|'.join([*FORMATS, *_ALIASES])}|pdf|docx?|html?|json|xlsx?)", re.I
)
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_LINES_SNIFFED = 20

_log = logging.getLogger("spacy_milie")


def find_sources(
    names: Iterable[str | Path], options: ReadOptions, outputs: Collection[Path] = ()
) -> list[Path | str]:
    """The files to read, and the strings that are themselves text. `outputs` are never read."""
    if options.input_format not in (None, *FORMATS):
        raise ValueError(f"The input format must be one of {', '.join(FORMATS)}.")
    written = {path.resolve() for path in outputs}
    sources: list[Path | str] = []
    for name in names:
        path = Path(name)
        if path == STANDARD_INPUT:
            sources.append(path)
        # `Path.exists` raises on a text that is too long for a name.
        elif not os.path.exists(name):  # noqa: PTH110
            if isinstance(name, Path) or _LIKE_A_PATH.fullmatch(name):
                raise FileNotFoundError(f"There is no file or folder {name}.")
            sources.append(name)
        elif path.is_dir():
            sources += (file for file in _files_in(path) if file.resolve() not in written)
        elif path.resolve() in written:
            raise ValueError(f"{name} is both an input and the output.")
        else:
            sources.append(path)
    return sources


def read_sources(sources: Iterable[Path | str], options: ReadOptions) -> Iterator[Document | Fault]:
    for number, source in enumerate(sources, 1):
        if isinstance(source, str):
            yield _whole(source, f"text {number}", is_markdown=options.input_format == "md")
            continue
        name = "stdin" if source == STANDARD_INPUT else printable(source.as_posix())
        try:
            if source == STANDARD_INPUT:
                yield from _read(sys.stdin.buffer, name, options.input_format, options)
            else:
                with source.open("rb") as stream:
                    yield from _read(stream, name, options.input_format or _format(source), options)
        except (OSError, ValueError) as error:
            yield Fault(name, None, getattr(error, "strerror", None) or str(error))


def _format(path: Path) -> str:
    suffix = path.suffix.lower().lstrip(".")
    return _ALIASES.get(suffix, suffix)


def _files_in(folder: Path) -> list[Path]:
    def fail(error: OSError) -> None:
        raise error

    files = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for link in (name for name in folders if Path(parent, name).is_symlink()):
            _log.warning("Passed over the link %s; name it to read it", Path(parent, link))
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    known = sorted(file for file in files if _format(file) in FORMATS)
    if not known:
        raise ValueError(f"{folder} has no file that ends in .{', .'.join(FORMATS)}.")
    if others := sorted(set(files).difference(known)):
        _log.warning("Passed over %d files of other kinds, such as %s", len(others), others[0])
    return known


def _read(
    stream: BinaryIO, name: str, kind: str | None, options: ReadOptions
) -> Iterable[Document | Fault]:
    if kind == "parquet":
        return read_parquet(stream, name, options)
    if kind == "spacy":
        return _read_docbin(stream, name)
    if kind and kind not in FORMATS:
        raise ValueError(f"not one of .{', .'.join(FORMATS)}; if it is, say so with --input-format")
    lines = read_lines(stream, options.encoding)
    if not kind:
        opening = list(islice(lines, _LINES_SNIFFED))
        lines = chain(opening, lines)
        filled = [line for line in opening if line.strip()]
        if filled and 2 * sum(map(bool, map(_JSON_OBJECT.match, filled))) >= len(filled):
            kind = "jsonl"
        elif options.text_key or options.id_key:
            kind = "csv"
    if kind == "jsonl":
        return read_jsonl(lines, name, options)
    if kind in ("csv", "tsv"):
        return read_csv(lines, name, options)
    return [_whole("".join(lines), name, is_markdown=kind == "md")]


def _whole(text: str, name: str, *, is_markdown: bool) -> Document | Fault:
    if damage := find_damage(text):
        return Fault(name, text.count("\n", 0, damage[0]) + 1, damage[1])
    return Document(name, text, is_markdown)


def _read_docbin(stream: BinaryIO, name: str) -> Iterator[Document]:
    try:
        docs = DocBin(store_user_data=True).from_bytes(stream.read())
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError("not a spaCy DocBin") from error
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        doc_id = str(doc.user_data.get("id", f"{name}:{number}"))
        yield Document(doc_id, doc.text, stored=DocBin(docs=[doc], store_user_data=True).to_bytes())
