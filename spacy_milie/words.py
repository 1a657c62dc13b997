"""Written words: the units that slots are made of.

They are independent of spaCy's tokens, which cut `re-elected` in three, join Chinese characters
across a slot's edge, and differ from one pipeline to the next.
"""

import regex

Range = tuple[int, int]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w\p{{N}}\xad--[{_UNSPACED}]]"
_CLITIC = rf"['’](?i:s|re|ve|ll|d|m)(?!{_LETTER})"
_WORD = regex.compile(
    rf"""
      (?:https?://|www\.)[!-~]*[A-Za-z0-9/]
    | (?:[\p{{Lu}}\p{{Ll}}]\.){{2,}}+(?![-\w])      # U.S.
    | {_CLITIC}
    | و(?=\p{{Arabic}}{{2}})                        # "and" is written onto the next word
    | {_LETTER}+(?:(?:\.?[-‐‑]|[.&@]|(?<=\d)[,:](?=\d)|(?!{_CLITIC})['’]){_LETTER}+)*
    | [^\s\p{{Cc}}\p{{Cf}}]\p{{M}}*
    """,
    regex.VERBOSE | regex.VERSION1,
)
_UNSPACED_CHARACTER = regex.compile(rf"[{_UNSPACED}\u3000-\u303f\uff00-\uffef]")


def find_words(text: str) -> list[Range]:
    """The character range of each word, punctuation mark and Chinese character."""
    return [match.span() for match in _WORD.finditer(text)]


def is_unspaced(character: str) -> bool:
    """Whether the character's script is written without spaces between words."""
    return _UNSPACED_CHARACTER.match(character) is not None


def join_ranges(text: str, ranges: list[Range]) -> list[Range]:
    """Join ranges that follow each other with only white space between them."""
    joined: list[Range] = []
    for start, end in ranges:
        if joined and joined[-1][1] <= start and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined
