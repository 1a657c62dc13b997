"""Keep triples on a `Doc` so that they survive saving, joining, slicing and retokenising.

Each triple is stored in a Token extension of its first token, with offsets counted from that
token. spaCy moves Token extensions along in `Doc.from_docs` and `Span.as_doc`, which it does not
do for Doc extensions, and plain numbers pass through `DocBin` and `n_process`, which spans do not.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from spacy.attrs import IDX
from spacy.tokens import Doc, Span, Token

from .record import Record
from .triple import Triple

FORMAT_VERSION = 1
_EXTENSION = "milie_records"


def write_records(doc: Doc, records: Iterable[Record]) -> None:
    """Replace the document's triples."""
    user_data: dict[Any, Any] = doc.user_data
    for key in [key for key in user_data if _is_ours(key)]:
        del user_data[key]
    token_starts = doc.to_array(IDX).astype(int)
    for record in records:
        origin = int(token_starts[token_starts.searchsorted(record.extent[0], "right") - 1])
        stored = user_data.setdefault(("._.", _EXTENSION, origin, None), [])
        stored.append((FORMAT_VERSION, *record.shifted(-origin)))


def read_triples(where: Doc | Span) -> list[Triple]:
    """All triples that lie in a document or span, asserted or not, in text order."""
    if not len(where):
        return []
    doc, start, end = where[0].doc, where[0].idx, where[-1].idx + len(where[-1])
    user_data: dict[Any, Any] = doc.user_data
    # By character, not by token: a merge leaves triples on positions that start no token.
    keys = (("._.", _EXTENSION, origin, None) for origin in range(start, end))
    records = [
        _restore(stored, key[2])
        for key in filter(user_data.__contains__, keys)
        for stored in user_data[key] or ()
    ]
    if not records:
        return []
    text = where.text
    records = [record for record in records if record.extent[1] <= end]
    records.sort(key=_text_order)
    return [Triple(doc, record, text, start) for record in records]


def _restore(stored: tuple, origin: int) -> Record:
    version, *fields = stored
    if version != FORMAT_VERSION:
        raise ValueError(
            f"These triples are stored in format {version}, and this release of spacy-milie reads "
            f"format {FORMAT_VERSION}. Upgrade spacy-milie."
        )
    return Record(*fields).shifted(origin)


def _text_order(record: Record) -> tuple:
    starts = [min(slot)[0] for slot in record.slots if slot]
    return record.sent, starts, record.slots


def _is_ours(key: object) -> bool:
    return isinstance(key, tuple) and key[:2] == ("._.", _EXTENSION)


def _select(where: Doc | Span, *, asserted: bool) -> list[Triple]:
    return [triple for triple in read_triples(where) if triple.asserted == asserted]


Token.set_extension(_EXTENSION, default=None, force=True)
for _container in (Doc, Span):
    _container.set_extension("triples", getter=partial(_select, asserted=True), force=True)
    _container.set_extension("claims", getter=partial(_select, asserted=False), force=True)
