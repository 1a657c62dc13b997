"""Whether a clause is stated as true. In doubt it is a claim."""

import re
from collections.abc import Collection

from spacy.tokens import Token

from ...decoding.drafts import ASSERTED, CONDITIONAL, DENIED, REPORTED
from ...decoding.protocol import Positions
from ...models.passage import Passage
from . import cues, roles

# A clause that hangs on another by one of these is as true as that one.
_TRANSPARENT = {*roles.CONJUNCTS, *roles.ADVERBIAL, "relcl", "rc", "acl:relcl"}
_MARKERS = ("mark", "cp")


class Cues:
    """The positions of a passage's cue words."""

    def __init__(self, passage: Passage, lang: str) -> None:
        text = " ".join(passage.words).lower()

        def find(pattern: re.Pattern[str]) -> Positions:
            return [text.count(" ", 0, match.start()) + 1 for match in pattern.finditer(text)]

        self.are_known = lang in cues.LANGUAGES
        # Portuguese "no" is "in the".
        self.negating = [
            word
            for word in find(cues.NEGATING)
            if (lang, passage.words[word - 1].lower()) != ("pt", "no")
        ]
        self._length = sum(word[0].isalnum() for word in passage.words)
        self.supposing = find(cues.SUPPOSING)
        self._found = {
            CONDITIONAL: self.supposing,
            DENIED: find(cues.DENYING),
            REPORTED: find(cues.REPORTING),
        }

    def status(self, words: Collection[int], head: Token) -> int:
        """Of a triple with these words, whose clause holds the token `head`."""
        for status, positions in self._found.items():
            if any(position not in words for position in positions):
                return status
        if not head.dep:
            return ASSERTED if self.are_known or len(words) >= self._length else REPORTED
        for token in (head, *head.ancestors):
            if _is_embedded(token) or any(
                c.dep_ == "parataxis" and _is_clause(c) for c in token.children
            ):
                return REPORTED
            if not self.are_known and any(map(_has_marker, (token, *token.children))):
                return CONDITIONAL
        return ASSERTED


def _is_embedded(token: Token) -> bool:
    if token.head == token or token.dep_ in _TRANSPARENT:
        return False
    if token.dep_ == "acl":  # "the claim that …", but not "the mill built in 1900"
        return _has_marker(token)
    return token.dep_ in ("ccomp", "csubj") or _is_clause(token)


def _is_clause(token: Token) -> bool:
    return any(child.dep_ in roles.SUBJECTS for child in token.children)


def _has_marker(token: Token) -> bool:
    return any(child.dep_ in _MARKERS for child in token.children)
