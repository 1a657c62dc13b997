"""Whether a clause is stated as true. In doubt it is a claim."""

from collections.abc import Collection

from spacy.tokens import Token

from ...decoding.drafts import ASSERTED, CONDITIONAL, DENIED, REPORTED
from ...decoding.protocol import Positions
from ...models.passage import TOKEN, Passage
from . import roles
from .cues import FACTUAL_MARKS, LANGUAGES, cue_pattern

# A clause that hangs on another by one of these is as true as that one.
_TRANSPARENT = {*roles.CONJUNCTS, "relcl", "rc", "acl:relcl"}


class Cues:
    """The positions of a passage's cue words."""

    def __init__(self, passage: Passage, lang: str, *, is_parsed: bool) -> None:
        text = " ".join(passage.words).lower()
        tokens = [-1, *passage.features[:, TOKEN].tolist(), -1]

        def find(kind: str) -> Positions:
            found = []
            for match in cue_pattern(kind, lang).finditer(text):
                first, last = (text.count(" ", 0, edge) + 1 for edge in match.span())
                # 据 is a cue, but not in 数据.
                is_whole = tokens[first - 1] != tokens[first] and tokens[last] != tokens[last + 1]
                if is_whole or lang != "zh" or not is_parsed:
                    found.append(first)
            return found

        self.are_known = lang in LANGUAGES
        self.negating, self.supposing = find("negating"), find("supposing")
        self._length = sum(word[0].isalnum() for word in passage.words)
        self._found = {
            CONDITIONAL: self.supposing,
            DENIED: find("denying"),
            REPORTED: find("reporting"),
        }

    def status(self, words: Collection[int], head: Token) -> int:
        """Of a triple with these words, whose clause holds the token `head`."""
        for status, positions in self._found.items():
            if any(position not in words for position in positions):
                return status
        if not head.dep:
            return ASSERTED if self.are_known or len(words) >= self._length else REPORTED
        for token in (head, *head.ancestors):
            if _is_embedded(token) or any(map(_is_comment, token.children)):
                return REPORTED
            if any(map(self._is_condition, token.children)):
                return CONDITIONAL
        return ASSERTED

    def _is_condition(self, clause: Token) -> bool:
        if clause.dep_ not in (*roles.ADVERBIAL, "conj", "ccomp"):
            return False
        # "should Jo leave", "had it failed"
        first = clause.left_edge
        is_inverted = first.dep_ == "aux" and first.head == clause and _is_clause(clause)
        return is_inverted or (not self.are_known and bool(_markers(clause)))


def _is_embedded(token: Token) -> bool:
    if token.head == token:
        return False
    if token.dep_ in _TRANSPARENT:
        return any(child.lower_ == "than" for child in (*token.head.children, *token.children))
    if token.dep_ in roles.ADVERBIAL:
        return not FACTUAL_MARKS.issuperset(_markers(token))
    if token.dep_ == "acl":  # "the claim that …", but not "the mill built in 1900"
        return bool(_markers(token))
    return token.dep_ in ("ccomp", "csubj") or _is_clause(token)


def _is_comment(token: Token) -> bool:
    """As in "…, the paper wrote"."""
    return token.dep_ == "parataxis" and _is_clause(token)


def _is_clause(token: Token) -> bool:
    return any(child.dep_ in roles.SUBJECTS for child in token.children)


def _markers(token: Token) -> list[str]:
    return [child.lower_ for child in token.children if child.dep_ in roles.MARKERS]
