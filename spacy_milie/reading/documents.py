"""What the readers take and give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import webencodings

_LINE_END = re.compile(r"(?<=\n)|(?<=\r)(?=[^\n])")
SURROGATE = re.compile("[\ud800-\udfff]")


class Document(NamedTuple):
    id: str
    text: str
    is_markdown: bool = False
    stored: bytes | None = None  # a DocBin of this one document, if it came with tokens


class Fault(NamedTuple):
    """A record, or a whole file, that could not be read."""

    file: str
    line: int | None  # of a Parquet file, the row
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.cause}"


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = None
    text_key: str | None = None
    id_key: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if not webencodings.lookup(self.encoding):
            raise ValueError(
                f"Unknown encoding {self.encoding!r}. Try utf-8, utf-16, windows-1252 or gb18030."
            )


def read_lines(stream: BinaryIO, encoding: str) -> Iterator[str]:
    """Lines with their ends. A byte that does not decode spoils only its own record."""
    pieces, _ = webencodings.iter_decode(stream, encoding, errors="surrogateescape")
    rest = ""
    for piece in pieces:
        *lines, rest = _LINE_END.split(rest + piece)
        yield from lines
    if rest:
        yield rest


def find_damage(text: str) -> tuple[int, str] | None:
    """The position and cause, if the text was not decoded rightly."""
    if match := SURROGATE.search(text):
        return match.start(), "not valid UTF-8; name its encoding, as in --encoding windows-1252"
    if text.count("\0") * 10 > len(text):
        return 0, "binary data, or UTF-16 with no byte order mark (--encoding utf-16)"
    return None


def printable(name: str) -> str:
    """File names and ids can hold bytes that no output format can."""
    return name.encode(errors="backslashreplace").decode()
