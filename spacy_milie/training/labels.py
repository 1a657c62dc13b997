"""Read label files: JSON lines of sentences with their triples, as words or as offsets."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..decoding.protocol import IMPLIED_WORDS
from ..triples import STATUSES, Ranges, Record
from ..words import find_words
from .alignment import align_triple, align_within
from .sources import read_source

FORMAT_VERSION = 1
MOST_WORDS = 500

_SLOTS = ("subject", "predicate", "object", "attribution", "condition")
_PARTS = {"subject_core": _SLOTS[:1], "object_core": _SLOTS[2:3], "negation": _SLOTS[:3]}
_FIELDS = (*_SLOTS, *_PARTS, "status", "implied")
_IMPLIED = re.compile(rf"\s*\[({'|'.join(IMPLIED_WORDS)})\]", re.IGNORECASE)


class LabelError(ValueError):
    """Lists every line that cannot be used, with its cause."""


@dataclass(frozen=True)
class Labelled:
    text: str
    lang: str
    records: list[Record]
    # Translations of one sentence share a key, so that they are held out together.
    key: str


def read_labels(
    paths: Iterable[Path], *, lang: str = "en", sources: Path | None = None
) -> list[Labelled]:
    """Read files and folders of them. `lang` is for lines that name no language."""
    sentences: list[Labelled] = []
    faults: list[str] = []
    for path in paths:
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            sentences += _read_file(file, lang, sources, faults)
    if faults:
        raise LabelError("\n".join(faults))
    if not sentences:
        raise LabelError("The label files hold no sentence.")
    return sentences


def _read_file(path: Path, lang: str, sources: Path | None, faults: list[str]) -> list[Labelled]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise LabelError(f"{path}: not UTF-8 ({error}). Save it as UTF-8.") from error
    sentences = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                sentences.append(_read_line(_fields(json.loads(line)), lang, sources))
        except json.JSONDecodeError as error:
            faults.append(f"{path}:{number}: each line must be one JSON object ({error.msg})")
        except ValueError as error:
            faults.append(f"{path}:{number}: {error}")
    return _with_defaults(sentences)


def _fields(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a JSON object, not {value!r:.60}")
    return {name.strip().lower(): item for name, item in value.items() if item is not None}


def _read_line(line: dict[str, Any], lang: str, sources: Path | None) -> Labelled:
    if line.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise ValueError(f"label format {line['version']!r}; this release reads {FORMAT_VERSION}")
    text = line.get("text")
    if text is None and "source" in line and sources:
        text = read_source(sources / line["source"]).get(str(line.get("source_id")))
    if not isinstance(text, str) or not text.strip():
        raise ValueError('no "text", and no "source" and "source_id" that lead to one')
    if len(find_words(text)) > MOST_WORDS:
        raise ValueError(f"over {MOST_WORDS} words; write one sentence a line")
    if not isinstance(line.get("triples"), list):
        raise ValueError('"triples" must be a list; [] where the sentence states nothing')
    records = [_read_triple(text, triple) for triple in line["triples"]]
    key = str(line["source_id"]) if "-PUD/" in str(line.get("source")) else text
    return Labelled(text, str(line.get("lang", lang)).lower(), records, key)


def _read_triple(text: str, triple: Any) -> Record:
    if isinstance(triple, list) and len(triple) == 3:
        triple = dict(zip(_SLOTS, triple, strict=False))
    fields = _fields(triple)
    if unknown := fields.keys() - _FIELDS:
        raise ValueError(f"unknown field {min(unknown)!r}; a triple has {', '.join(_FIELDS)}")
    if match := _IMPLIED.match(str(fields.get("predicate"))):
        fields |= {"implied": match[1].lower(), "predicate": fields["predicate"][match.end() :]}
    words = {
        name: value for name, value in fields.items() if isinstance(value, str) and value.strip()
    }
    aligned = align_triple(text, {name: words[name] for name in _SLOTS if name in words})
    slots = {name: _offsets(text, aligned.get(name) or fields.get(name)) for name in _SLOTS}
    parts: dict[str, Ranges] = {}
    for name, owners in _PARTS.items():
        within = [pair for owner in owners for pair in slots[owner]]
        given = align_within(text, words[name], within) if name in words else fields.get(name)
        parts[name] = _offsets(text, given)

    implied = fields.get("implied", "")
    if implied not in ("", *IMPLIED_WORDS):
        raise ValueError(f"implied must be one of {list(IMPLIED_WORDS)}, not {implied!r}")
    if not (slots["predicate"] or implied) or not (slots["subject"] or slots["object"]):
        raise ValueError("a triple needs a predicate, and a subject or an object")
    usual = (
        "reported" if slots["attribution"] else "conditional" if slots["condition"] else "asserted"
    )
    status = str(fields.get("status") or usual).strip().lower()
    if status not in STATUSES:
        raise ValueError(f"status must be one of {list(STATUSES)}, not {status!r}")
    if status == "asserted" != usual:
        raise ValueError("a triple with an attribution or a condition is not asserted")
    core = None
    if parts["subject_core"] or parts["object_core"]:
        core = (parts["subject_core"] or slots["subject"]) + (
            parts["object_core"] or slots["object"]
        )
    return Record(
        (0, len(text)),
        subject=slots["subject"],
        predicate=slots["predicate"],
        object=slots["object"],
        attribution=slots["attribution"],
        condition=slots["condition"],
        core=core,
        negation=parts["negation"] or None,
        implied=implied,
        status=status,
    )


def _offsets(text: str, value: Any) -> Ranges:
    if value is None or (isinstance(value, str) and not value.strip()):
        return ()
    if not isinstance(value, list) or not all(_is_range(text, pair) for pair in value):
        raise ValueError(
            f"{value!r:.60} is neither words in quotes nor [start, end] pairs in the text"
        )
    return tuple((start, end) for start, end in value)


def _is_range(text: str, pair: Any) -> bool:
    match pair:
        case [int(start), int(end)]:
            return 0 <= start < end <= len(text) and bool(find_words(text[start:end]))
    return False


def _with_defaults(sentences: list[Labelled]) -> list[Labelled]:
    """In a file that marks cores or negations at all, no mark means that there is none."""
    records = [record for sentence in sentences for record in sentence.records]
    marks_cores = any(record.core for record in records)
    marks_negations = any(record.negation for record in records)

    def filled(record: Record) -> Record:
        return record._replace(
            core=(record.core or record.subject + record.object) if marks_cores else None,
            negation=(record.negation or ()) if marks_negations else None,
        )

    return [
        replace(sentence, records=list(map(filled, sentence.records))) for sentence in sentences
    ]
