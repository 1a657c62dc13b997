"""Save results as Markdown tables and as JSON."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import srsly
from wasabi import MarkdownRenderer

from .scores import Score

Row = dict[str, Any]


def save_tables(tables: Mapping[str, Sequence[Row]], path: Path) -> str:
    """Write the Markdown to `path`, and the JSON beside it. Returns the Markdown."""
    page = MarkdownRenderer()
    for title, rows in tables.items():
        page.add(page.title(2, title))
        page.add(page.table([list(map(str, row.values())) for row in rows], list(rows[0])))
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(path.with_suffix(".json"), tables)
    path.write_text(page.text + "\n", encoding="utf8")
    return page.text


def score_cells(score: Score) -> Row:
    values = {"P": score.precision, "R": score.recall, "F1": score.f1, "AUC": score.auc}
    return {name: percent(value) for name, value in values.items() if value is not None}


def percent(share: float | None) -> float | None:
    return None if share is None else round(100 * float(share), 1)
