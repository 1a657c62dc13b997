"""A self-contained HTML page: the text, its triples and their graph."""

import base64
import hashlib
import html
import io
import json
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import Any, BinaryIO

from .findings import Docs, Findings, as_findings, by_document
from .graph import state_facts

_SLOTS = ("subject", "predicate", "object", "attribution", "condition")


class Page(str):
    """HTML that a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(self)}" title="Triples" '
            'style="width: 100%; height: 640px; border: 1px solid #ccc"></iframe>'
        )


def render(docs: Docs, *, claims: bool = False) -> Page:
    """The page of one document or of several, for a notebook or to be saved."""
    file = io.BytesIO()
    write_page(as_findings(docs, claims=claims), file)
    return Page(file.getvalue().decode())


def write_page(findings: Iterable[Findings], file: BinaryIO) -> None:
    folder = files(__package__) / "static"
    template, style, *scripts = (
        (folder / name).read_text(encoding="utf8")
        for name in ("page.html", "page.css", "network.js", "page.js")
    )
    script = "\n".join(scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = Template(template).substitute(style=style, script=script, digest=digest)
    opening, closing = page.split("DOCUMENTS")
    file.write(opening.encode())
    for number, parts in enumerate(by_document(findings), 1):
        data = json.dumps(_document(parts, number), ensure_ascii=False, separators=(",", ":"))
        # With no "<", text cannot close the script element.
        file.write((b"," if number > 1 else b"") + data.replace("<", "\\u003c").encode())
    file.write(closing.encode())


def _document(parts: list[Findings], number: int) -> dict[str, Any]:
    rows = (row for part in parts for row in part.rows)
    triples = [
        {
            "slots": [row["subject"], row["predicate"], row["object"], *row["arguments"]],
            "context": [text for text in (row["attribution"], row["condition"]) if text],
            "status": row["status"],
            "confidence": row["confidence"],
            "offsets": {slot: row[f"{slot}_offsets"] for slot in _SLOTS}
            | {"argument": [pair for pairs in row["argument_offsets"] for pair in pairs]},
            "ends": [[node.id, node.label] for node in (fact.subject, fact.object)],
            "label": fact.label,
            "plain": fact.is_plain,
        }
        for row, (fact, _, _) in zip(rows, state_facts(parts, number), strict=True)
    ]
    return {"id": parts[0].doc_id, "text": "".join(part.text for part in parts), "triples": triples}
