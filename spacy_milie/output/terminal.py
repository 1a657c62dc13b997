"""A table for people to read, printed as the rows come."""

import re
import sys
from collections.abc import Iterable
from typing import BinaryIO

from rich.cells import cell_len

from .findings import Findings, Row

_HEADER = ["SUBJECT", "PREDICATE", "OBJECT", "CONFIDENCE", ""]
_WIDEST = 36  # a longer cell pushes its own row out, and leaves the others compact
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def write_table(findings: Iterable[Findings], file: BinaryIO) -> None:
    """Users' text cannot move the cursor or recolour the terminal."""
    encoding = sys.stdout.encoding if file.isatty() else "utf-8"
    gap = ""
    for part in (part for part in findings if part.rows):
        table = [_HEADER, *map(_cells, part.rows)]
        widths = [min(max(map(cell_len, column)), _WIDEST) for column in zip(*table, strict=True)]
        lines = [
            "  ".join(
                cell + " " * (width - cell_len(cell))
                for cell, width in zip(cells, widths, strict=True)
            ).rstrip()
            for cells in table
        ]
        text = "\n".join(_CONTROL.sub(" ", line) for line in [f"# {part.doc_id}", *lines])
        file.write(f"{gap}{text}\n".encode(encoding, "replace"))
        file.flush()
        gap = "\n"


def _cells(row: Row) -> list[str]:
    subject, object_ = (
        f"{row[slot]} ({name})" if (name := row[f"{slot}_resolved"]) else row[slot]
        for slot in ("subject", "object")
    )
    context = "; ".join(filter(None, (row["attribution"], row["condition"])))
    status = "" if row["status"] == "asserted" else f"{row['status']}: {context}".rstrip(": ")
    objects = "; ".join(filter(None, [object_, *row["arguments"]]))
    return [subject, row["predicate"], objects, f"{row['confidence']:.2f}", status]
