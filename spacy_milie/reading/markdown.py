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
    r"<!--.*?(?:-->|\Z)|<(script|style|pre|del|s)\b.*?(?:</\1>|\Z)|<(/?\w*)[^<>]*>"
    r"|(?P<text>&#?\w+;|[^<&\r]+|[<&])",
    re.S | re.I,
)
_INLINE_TAGS = ("a", "b", "i", "u", "em", "strong", "span", "code", "sub", "sup", "br")


def read_markdown(source: str) -> Prose:
    """Blocks are parted by blank lines. List items and quotations keep a mark for the pipe."""
    front_matter = _FRONT_MATTER.match(source)
    reader = _Reader(source, front_matter.end() if front_matter else 0)
    line_starts = [reader.at, *(end.end() for end in _LINE_END.finditer(source, reader.at))]
    line_starts.append(len(source))
    quotes = items = 0
    for token in _PARSER.parse(source[reader.at :]):
        quotes += token.nesting * token.type.startswith("blockquote")
        items += token.nesting * token.type.startswith("list_item")
        if token.map and token.type in ("inline", "html_block"):
            reader.at = max(reader.at, line_starts[token.map[0]])
            reader.end = line_starts[token.map[1]]
            if token.type == "inline":
                reader.read_inline(token, "> " * bool(quotes), "- " * bool(items))
            else:
                reader.read_html()
            reader.add("\n\n")
    return Prose.from_pieces(source, reader.pieces)


class _Reader:
    """markdown-it gives no position below a block, so each piece is sought after the last."""

    def __init__(self, source: str, at: int) -> None:
        self.source, self.at, self.end = source, at, at
        self.pieces: list[tuple[int, str]] = []

    def add(self, text: str) -> None:
        """Layout that the source does not have in this form."""
        self.pieces.append((self.at, text))

    def take(self, text: str, spelling: str = "") -> None:
        spelling = spelling or text
        start = self.source.find(spelling, self.at, self.end)
        self.pieces.append((max(start, self.at), text))
        if start >= 0:
            self.at = start + len(spelling)

    def read_inline(self, block: Token, quote: str, bullet: str) -> None:
        self.add(quote + bullet)
        struck = 0
        for token in block.children or ():
            struck += token.nesting * (token.tag == "s")
            if token.type == "html_inline":
                self.take(" " * token.content.startswith("<br"), token.content)
                struck += (token.content in ("<del>", "<s>")) - (
                    token.content in ("</del>", "</s>")
                )
            elif token.type in ("link_close", "image") and token.markup != "autolink":
                target = _LINK_TARGET.search(self.source, self.at, self.end)
                self.at = target.end() if target else self.at
            elif token.type in ("softbreak", "hardbreak"):
                self.add("\n" + quote)
            elif token.content:
                spelling = token.markup if token.type == "text_special" else token.content
                self.take("" if struck > 0 else token.content, spelling)

    def read_html(self) -> None:
        for match in _HTML.finditer(self.source, self.at, self.end):
            self.at = match.start()
            if match["text"]:
                self.add(html.unescape(match["text"]))
            elif (tag := (match[2] or "").lstrip("/").lower()) not in _INLINE_TAGS:
                self.add("\n\n")
            elif tag == "br":
                self.add("\n")
        self.at = self.end
