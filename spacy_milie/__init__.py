"""Open information extraction as a spaCy component.

Importing the package adds `Doc._.triples`, `Doc._.claims` and their `Span` twins.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .triples import Slot, Triple

if TYPE_CHECKING:
    from .jobs.runs import extract, stream
    from .output.formats import write
    from .output.graph import to_networkx
    from .output.page import render
    from .output.rdf import to_rdf
    from .output.tables import to_dataframe, to_rows

__all__ = [
    "Slot",
    "Triple",
    "extract",
    "render",
    "stream",
    "to_dataframe",
    "to_networkx",
    "to_rdf",
    "to_rows",
    "write",
]

# Every `spacy.load` imports this package, so these wait for their first use.
_MODULES = {
    "extract": "jobs.runs",
    "stream": "jobs.runs",
    "write": "output.formats",
    "to_networkx": "output.graph",
    "render": "output.page",
    "to_rdf": "output.rdf",
    "to_dataframe": "output.tables",
    "to_rows": "output.tables",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
