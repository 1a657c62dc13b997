"""One row for each triple: JSON lines, CSV, Parquet and a DataFrame."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter
from spacy.util import minibatch

from .findings import Docs, Findings, Row, as_findings

if TYPE_CHECKING:
    from pandas import DataFrame

_OFFSETS = pa.list_(pa.list_(pa.int64()))
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["doc_id", "subject", "predicate", "object"], pa.string()),
        "arguments": pa.list_(pa.string()),
        "confidence": pa.float64(),
        "status": pa.string(),
        **dict.fromkeys(["negated", "implied"], pa.bool_()),
        **dict.fromkeys(["attribution", "condition", "subject_core", "object_core"], pa.string()),
        **dict.fromkeys(["subject_resolved", "object_resolved", "sentence"], pa.string()),
        **dict.fromkeys(["sentence_start", "sentence_end"], pa.int64()),
        **dict.fromkeys(["subject_offsets", "predicate_offsets", "object_offsets"], _OFFSETS),
        "argument_offsets": pa.list_(_OFFSETS),
        **dict.fromkeys(["attribution_offsets", "condition_offsets"], _OFFSETS),
    }
)
_ROW_GROUP = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def to_rows(docs: Docs, *, claims: bool = False) -> Iterator[Row]:
    """A dict of plain data for each triple."""
    return _rows(as_findings(docs, claims=claims))


def to_dataframe(docs: Docs, *, claims: bool = False) -> "DataFrame":
    from pandas import DataFrame

    return DataFrame(list(to_rows(docs, claims=claims)), columns=SCHEMA.names)


def write_jsonl(findings: Iterable[Findings], file: BinaryIO) -> None:
    for row in _rows(findings):
        file.write(json.dumps(row, ensure_ascii=False).encode() + b"\n")


def write_csv(findings: Iterable[Findings], file: BinaryIO, separator: str = ",") -> None:
    # Excel needs the byte order mark to read UTF-8.
    text = codecs.getwriter("utf-8-sig")(file)
    csv.writer(text, delimiter=separator).writerow(SCHEMA.names)
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row.values()) for row in _rows(findings))


def write_parquet(findings: Iterable[Findings], file: BinaryIO) -> None:
    with ParquetWriter(file, SCHEMA) as writer:
        for rows in minibatch(_rows(findings), _ROW_GROUP):
            writer.write_table(pa.Table.from_pylist(rows, SCHEMA))


def _rows(findings: Iterable[Findings]) -> Iterator[Row]:
    return (row for part in findings for row in part.rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
