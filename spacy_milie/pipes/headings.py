"""Find headings that only a line break parts from their text, and tell them from hard wraps."""

from collections.abc import Iterator
from itertools import pairwise

import regex
from spacy.tokens import Doc, Span

from ..words import is_unspaced

_LINE = regex.compile(r"^[^\S\n]*+(.*\S)?.*$", regex.MULTILINE)
_HEADING = regex.compile(r"[\p{Lu}\p{Lo}\d].{0,99}(?<=[\w)?])")
_FIRST_WORD = regex.compile(r"[\"“„«'‘]?([\p{Lu}\p{Lo}\d]\w*)")
_SENTENCE_END = regex.compile(r"(?r)[.!?。！？؟=-][\"”“»'’)]*(?:\[\w+\])*$")
_NARROWEST_WRAP = 40
_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "the", "to", "de", "der", "und"}


def find_headings(doc: Doc, text: str) -> Iterator[int]:
    """Where text resumes after a heading. In doubt there is none: a cut can orphan a claim."""
    opens = True
    for line, following in pairwise(_LINE.finditer(text)):
        words = line[1] or ""
        is_heading = opens and _is_heading(doc, line, following)
        if is_heading:
            yield following.start(1)
        opens = is_heading or not words or words[0] == "#" or bool(_SENTENCE_END.match(words))


def _is_heading(doc: Doc, line: regex.Match[str], following: regex.Match[str]) -> bool:
    words, after = line[1] or "", following[1] or ""
    next_word = _FIRST_WORD.match(after)
    if not next_word or not _HEADING.fullmatch(words):
        return False
    span = doc.char_span(line.start(1), line.end(1), alignment_mode="expand")
    assert span is not None
    if words.lower() == words.upper():  # a script without capitals
        next_length = 1 if is_unspaced(after) else len(next_word[1])
        return len(words) + next_length < len(after) / 2
    is_title = all(not word.islower() or word in _SMALL_WORDS for word in words.split())
    # A wrapped line is full: the next word would not have fitted on it. A line that ends a
    # sentence need not be, and so does not tell the width.
    width = max(0.8 * len(after), _NARROWEST_WRAP * (is_title and bool(_SENTENCE_END.match(after))))
    if len(words) + len(next_word[1]) >= width:
        return False
    if span[-1].is_lower and (span[-1].is_stop or _has_verb(span[-1:])):
        return False
    # "The" or "She" with a capital opens a sentence.
    if next_word[1].istitle() and next_word[1] != "I" and doc.vocab[next_word[1]].is_stop:
        return True
    if span[0].is_stop and len(span) > 1:
        return words.isupper()
    return is_title or (span[0].pos != 0 and not _has_verb(span))


def _has_verb(span: Span) -> bool:
    return any(token.pos_ in ("VERB", "AUX") for token in span)
