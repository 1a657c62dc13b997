"""The prose of a Markdown text: no markup, addresses, code blocks or struck-out words."""

import html
import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

from .prose import Prose

# Without `text_join`, an escape or an entity keeps its spelling in the source.
_PARSER = MarkdownIt().enable(["table", "strikethrough"]).disable("text_join")
_FRONT_MATTER = re.compile(r"--- *[\r\n]+(?=[\w-]+:).*?[\r\n](?:---|\.\.\.) *(?![^\r\n])", re.S)
_LINE_END = re.compile(r"\r\n?|\n")
_LINK_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*+\)|\[[^\]\n]*\])?")
_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<closes>/?)(?P<tag>[a-z]\w*)[^<>]*>|(?P<text>&#?\w+;|[^<&\r\n]+|[<&\n])",
    re.S | re.I,
)
_INLINE_TAGS = ("a", "b", "i", "u", "em", "strong", "span", "code", "sub", "sup", "img", "mark")
_HIDDEN_TAGS = ("script", "style", "pre", "del", "s", "strike")


def read_markdown(source: str) -> Prose:
    """Blocks are parted by blank lines. List items and quotations keep a mark for the pipe."""
    front_matter = _FRONT_MATTER.match(source)
    reader = _Reader(source, front_matter.end() if front_matter else 0)
    line_starts = [reader.at, *(end.end() for end in _LINE_END.finditer(source, reader.at))]
    line_starts.append(len(source))
    for token in _PARSER.parse(source[reader.at :]):
        reader.quotes += token.nesting * token.type.startswith("blockquote")
        reader.items += token.nesting * token.type.startswith("list_item")
        if token.map and token.type in ("inline", "html_block"):
            reader.at = max(reader.at, line_starts[token.map[0]])
            reader.end = line_starts[token.map[1]]
            reader.read_block(token)
    return Prose.from_pieces(source, reader.pieces)._replace(longer=reader.longer)


class _Reader:
    """markdown-it gives no position below a block, so each piece is sought after the last."""

    def __init__(self, source: str, at: int) -> None:
        self.source, self.at, self.end = source, at, at
        self.quotes = self.items = self._hidden = self._length = 0
        self.pieces: list[tuple[int, str]] = []
        self.longer: dict[int, int] = {}

    def read_block(self, block: Token) -> None:
        self._hidden = 0
        self._add("> " * bool(self.quotes) + "  " * (self.items - 1) + "- " * bool(self.items))
        if block.type == "html_block":
            self._read_html(self.end)
        for token in block.children or ():
            self._hidden += token.nesting * (token.tag == "s")
            if token.type == "html_inline":
                self.at = max(self.source.find(token.content, self.at, self.end), self.at)
                self._read_html(self.at + len(token.content))
            elif token.type in ("link_close", "image") and token.markup != "autolink":
                target = _LINK_TARGET.search(self.source, self.at, self.end)
                self.at = target.end() if target else self.at
            elif token.type in ("softbreak", "hardbreak"):
                self._break_line()
            elif token.content:
                self._take(token.content, token.markup if token.type == "text_special" else "")
        self._add("\n\n")

    def _read_html(self, end: int) -> None:
        for match in _HTML.finditer(self.source, self.at, end):
            self.at = match.start()
            tag, step = (match["tag"] or "").lower(), -1 if match["closes"] else 1
            if tag == "br" or match["text"] == "\n":
                self._break_line()
            elif match["text"]:
                self._take(html.unescape(match["text"]), match["text"])
            elif tag in _HIDDEN_TAGS:
                self._hidden += step
            elif (
                match[0].lower() == "<sup>" and self.source[match.end() : match.end() + 1].isdigit()
            ):
                self._add("^")
            elif tag and tag not in _INLINE_TAGS:
                self.quotes = max(self.quotes + step * (tag == "blockquote"), 0)
                self._add("\n\n" + "> " * bool(self.quotes))
        self.at = end

    def _break_line(self) -> None:
        self._add("\n" + "> " * bool(self.quotes) + "  " * self.items)

    def _add(self, text: str) -> None:
        self.pieces.append((self.at, text))
        self._length += len(text)

    def _take(self, text: str, spelling: str = "") -> None:
        spelling = spelling or text
        start = self.source.find(spelling, self.at, self.end)
        if start < 0 and len(parts := re.findall(r"[ |]|[^ |]+", text)) > 1:
            # The parser has undone an escaped "|", or made a space of a line break in code.
            for part in parts:
                (self._add if part == " " else self._take)(part)
            return
        self.at = max(start, self.at)
        if self._hidden <= 0:
            self._add(text)
            if len(spelling) > len(text):
                self.longer[self._length] = len(spelling) - len(text)
        self.at += len(spelling) * (start >= 0)
