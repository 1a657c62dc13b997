"""What a text's layout says: its breaks, marks that are no words, list items and quotations."""

import regex

from ..words import Range

_SPACE = r"[^\S\n]"
_NUMBER = r"(?:\d{1,2}[.)]|\(?[a-z]\)|\((?:\d{1,2}|[ivx]{2,4})\))"
_CITATION = (
    r"\[(?:\^\w{1,20}|(?:note[ ]|nb[ ]|Anm\.[ ]|nota[ ]|註|注)?"
    r"[1-9]\d{0,2}(?:[-–,][ ]?\d{1,3}){0,20}"
    r"|(?<=[.,;\]]\[)[a-z]|[a-z]+[ ]needed|[a-z ]{3,20}\?|edit)\]"
    r"|(?<=[^\W\d][ ]?\.|\]):\d{1,4}(?:[-–,،]\d{1,4}){0,9}(?=\s)"  # the pages of a citation
)
_QUOTE_MARK = rf"^{_SPACE}{{0,3}}>(?:[ ]?>)*+(?![ ]?[\d=])"
_HEADING_MARK = r"^(?:\#{1,6}|={2,6})[ ]"
_RULE = rf"^{_SPACE}*+[-=_*~]{{3,}}+{_SPACE}*+$"
_NO_WORDS = regex.compile(
    rf"\x1b\[[\d;]*m|{_CITATION}|{_QUOTE_MARK}|{_HEADING_MARK}|[ ]={{2,6}}{_SPACE}*$|{_RULE}",
    regex.MULTILINE,
)
_BREAK = regex.compile(
    rf"""\n(?:{_QUOTE_MARK})?{_SPACE}*+\n | [\f\u2029] | {_RULE}
       | (?={_HEADING_MARK}) | {_HEADING_MARK}.*
       | (?<=[.!?]["”]?)(?:{_CITATION})++(?=\s+["“]?\p{{Lu}})  # these hide the end from a parser
    """,
    regex.MULTILINE | regex.VERBOSE,
)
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
        rf"{opening}(?:[^{closing}\n]|(?<=\w)[’'](?=\w)|\n(?!{_SPACE}*\n))*+[{closing}]?"
        for opening, closing in _MARKS
    )
    + rf"|{_QUOTE_MARK}.*",
    regex.MULTILINE,
)


def find_breaks(text: str) -> list[int]:
    """Where text resumes after a blank line, a page break, a rule or a marked heading."""
    return [match.end() for match in _BREAK.finditer(text)]


def blank_out_marks(text: str) -> str:
    """The text with spaces for citation marks and the marks of headings, rules and quoted lines."""
    return _NO_WORDS.sub(lambda mark: " " * len(mark[0]), text)


def find_bullets(text: str) -> list[Range]:
    """The marks of list items."""
    return [match.span() for match in _BULLET.finditer(text)]


def find_quotations(text: str) -> list[Range]:
    return [match.span() for match in _QUOTATION.finditer(text)]
