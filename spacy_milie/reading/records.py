"""Files of many documents: JSON lines, CSV and TSV, Parquet."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO

from .documents import SURROGATE, Document, Fault, ReadOptions, find_damage, printable

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\uffff"
_LINES_ABOVE_HEADER = 50


def read_jsonl(lines: Iterable[str], name: str, options: ReadOptions) -> Iterator[Document | Fault]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if damage := find_damage(line):
            yield Fault(name, number, damage[1])
            continue
        try:
            # Files that were joined with `cat` keep their byte order marks.
            record = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            cause = f"each line must be one JSON object ({getattr(error, 'msg', error)})"
            yield Fault(name, number, cause)
            continue
        if isinstance(record, dict):
            # An escape can spell half of an emoji, which no later step could encode.
            mended = {
                k: SURROGATE.sub("\ufffd", v) if isinstance(v, str) else v
                for k, v in record.items()
            }
            yield _document(mended, name, number, options)
        else:
            yield Fault(name, number, "each line must be one JSON object")


def read_csv(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Document | Fault]:
    csv.field_size_limit(2**31 - 1)
    opening = list(islice(lines, _LINES_ABOVE_HEADER))
    if not "".join(opening).strip():
        return
    skipped, separator, header = _find_header(opening, options.text_key or "text")
    text_key, _ = _columns(header, options)
    split = partial(_split_rows, separator=separator, width=len(header), number=skipped + 1)
    # Empty cells past the last column are harmless if all rows have them, or if they follow the
    # text. Elsewhere a separator in the text has pushed the cells along.
    widths = [
        len(row) for _, row in split(iter(opening[skipped:])) if isinstance(row, list) and any(row)
    ]
    widest = max(len(header), min(widths) if len(widths) > 1 else 0)
    for number, cells in split(chain(opening[skipped:], lines)):
        if isinstance(cells, str):
            yield Fault(name, number, cells)
        elif "".join(cells[len(header) :]).strip() or (
            len(cells) > widest and any(cells) and header[-1] != text_key
        ):
            cause = f"{len(cells)} cells under {len(header)} columns; put the text in quotes"
            yield Fault(name, number, cause)
        elif "".join(cells).strip() and cells != header:
            yield _document(dict(zip(header, cells, strict=False)), name, number, options)


def read_parquet(stream: BinaryIO, name: str, options: ReadOptions) -> Iterator[Document | Fault]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    columns = [column for column in _columns(file.schema_arrow.names, options) if column]
    batches = file.iter_batches(256, columns=columns)
    for number, record in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
        yield _document(record, name, number, options)


def _document(
    record: Mapping[str, Any], name: str, line: int, options: ReadOptions
) -> Document | Fault:
    try:
        text_key, id_key = _columns(list(record), options)
    except ValueError as error:
        return Fault(name, line, str(error))
    text = record[text_key]
    if not isinstance(text, str):
        return Fault(name, line, f"{text_key!r} is not text but {text!r:.40}")
    given = record[id_key] if id_key else None
    doc_id = "" if given is None else str(given).strip()
    if damage := find_damage(text) or find_damage(doc_id):
        return Fault(name, line, damage[1])
    return Document(doc_id or printable(f"{name}:{line}"), text)


def _columns(names: list[str], options: ReadOptions) -> tuple[str, str | None]:
    """The names of the text and of the id, as this file spells them."""

    def find(key: str, option: str, *, needed: bool) -> str | None:
        found = [name for name in names if name == key] or [
            name for name in names if _plain(name) == _plain(key)
        ]
        if len(found) > 1:
            raise ValueError(f"{len(found)} fields are named {key!r}; rename all but one")
        if needed and not found:
            raise ValueError(f"no field {key!r} among {names!r:.200}; name it with {option}")
        return found[0] if found else None

    text_key = find(options.text_key or "text", "--text-key", needed=True)
    assert text_key is not None
    return text_key, find(options.id_key or "id", "--id-key", needed=bool(options.id_key))


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name).strip(' "').casefold()


def _find_header(opening: list[str], text_key: str) -> tuple[int, str, list[str]]:
    """The number of lines up to the header's end, its separator, and its cells."""
    for number, line in enumerate(opening, 1):
        splits = {
            separator: next(csv.reader([line], delimiter=separator), [])
            for separator in (_NO_SEPARATOR, *_SEPARATORS)
        }
        fitting = [s for s, cells in splits.items() if _plain(text_key) in map(_plain, cells)]
        if fitting:
            separator = max(fitting, key=lambda separator: len(splits[separator]))
            cells = splits[separator]
            above = next(csv.reader(opening[number - 2 : number - 1], delimiter=separator), [])
            # Under a line as full as itself, "text" is a value.
            is_like_data = len(cells) > 2 or any(cell.strip().isdigit() for cell in cells)
            if not (is_like_data and sum(map(bool, above)) >= len(cells)):
                return number, separator, cells
            break
    first = next(line for line in opening if line.strip()).strip()
    damage = find_damage(first)
    cause = f"no column {text_key!r} in the header {first!r:.200}; name it with --text-key"
    raise ValueError(damage[1] if damage else cause)


def _split_rows(
    lines: Iterator[str], separator: str, width: int, number: int
) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, and its cells or its fault. A stray quote costs only its own line."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, None)) is not None:
            taken.append(line)
            yield line

    while True:
        taken.clear()
        try:
            reader = csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=separator in ",;|"
            )
            cells = next(reader)
            if (
                separator == "\t"
                and len(taken) > 1
                and all(line.count("\t") == width - 1 for line in taken)
            ):
                raise csv.Error("a quotation that runs over several rows")
            yield number, cells
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            if separator in ("\t", _NO_SEPARATOR):  # such files are often written with no quoting
                yield number, taken[0].rstrip("\r\n").split(separator)
            else:
                yield number, 'a quote is not closed; inside quotes, write " as ""'
        number += len(taken)
