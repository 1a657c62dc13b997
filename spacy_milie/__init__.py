"""Open information extraction as a spaCy component.

Importing the package adds `Doc._.triples`, `Doc._.claims` and their `Span` twins.
"""

from .triples import Slot, Triple

__all__ = ["Slot", "Triple"]
