"""Spell a passage for the encoder, so that layout and tokenised text make no difference to it."""

from ..words import is_unspaced
from .passage import END, START, Passage

# Longer "words" are addresses and encoded data, whose beginning says all that matters.
_LONGEST_WORD = 40
_CLOSING = {*",.;:!?%)]", "'s", "’s", "n't", "'re", "'ve", "'ll", "'d", "'m"}
_OPENING = {*"([$"}
_PLAIN = str.maketrans("`‘’“”„«»", '\'\'\'"""""', "\xad")


def spell(passage: Passage) -> tuple[str, list[int], list[int]]:
    """The encoder's text, and where each word starts and ends in it."""
    words = [word[:_LONGEST_WORD].translate(_PLAIN) or "-" for word in passage.words]
    if "".join(words).isupper():
        # A cased encoder cuts capitals into letters.
        words = [word.lower() for word in words]
    apart = (passage.features[1:, START] > passage.features[:-1, END]).tolist()
    text, starts, ends = words[0], [0], [len(words[0])]
    for previous, word, spaced in zip(words, words[1:], apart, strict=False):
        if (
            spaced
            and word not in _CLOSING
            and previous not in _OPENING
            and (word.isascii() or not (is_unspaced(word) and is_unspaced(previous)))
        ):
            text += " "
        starts.append(len(text))
        text += word
        ends.append(len(text))
    return text, starts, ends
