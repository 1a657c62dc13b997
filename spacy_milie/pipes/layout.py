"""What a text's layout says: where it breaks, its list items, and its quotations."""

import regex

from ..words import Range

_SPACE = r"[^\S\n]"
_NUMBER = r"\d{1,2}[.)]"
_BLANK_LINE = regex.compile(rf"\n{_SPACE}*+\n|[\f\u2029]")
# A hard wrap can put "3. Oktober" or a dash at a line's start: those need a sign of a list.
_BULLET = regex.compile(
    rf"""^(?: {_SPACE}*+ [-*•·▪◦‣]
            | (?={_SPACE}*+ (?:{_NUMBER}|–))
              (?<=\A | [\n.:;!?。：；]{_SPACE}*\n | ^{_SPACE}*(?:{_NUMBER}|[-*•–])[ ].*\n)
              {_SPACE}*+ (?:{_NUMBER}|–)
         ){_SPACE}+""",
    regex.MULTILINE | regex.VERBOSE,
)
_MARKS = [
    ("“", "”"),
    ("„", "“”"),
    ("«", "»"),
    ("「", "」"),
    ("``", "'"),
    (r'(?<![\p{Latin}\d.,!?])"(?=\S)', '"'),
]
_MARKS += [(r"(?<!\S)»(?=\w)", "«"), (r"(?<!\S)[‘'](?=\p{Lu})", "’'")]
# A quotation that is left open runs to its paragraph's end, as in a speech of several paragraphs.
_QUOTATION = regex.compile(
    "|".join(
        rf"{opening}(?:[^{closing}\n]|(?<=\w)[’'](?=\w)|\n(?!{_SPACE}*\n)){{0,2000}}+[{closing}]?"
        for opening, closing in _MARKS
    )
)


def find_breaks(text: str) -> list[int]:
    """Where text resumes after a blank line or a page break."""
    return [match.end() for match in _BLANK_LINE.finditer(text)]


def find_bullets(text: str) -> list[Range]:
    """The marks of list items."""
    return [match.span() for match in _BULLET.finditer(text)]


def find_quotations(text: str) -> list[Range]:
    return [match.span() for match in _QUOTATION.finditer(text)]
