"""The pairs of phrases to search between: all of them, or those that the parse links."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from spacy.tokens import Span, Token

from . import roles
from .phrases import first_conjunct, noun_phrase

# With no tree, each phrase is paired with so many on each side.
_NEIGHBOURS = 12
_LONGEST_PATH = 5
_WEIGHT_PER_STEP = 0.9
_VERBS = ("VERB", "AUX")


class Pair(NamedTuple):
    subject: Span
    object: Span
    # With a tree: the tokens that the predicate must have, may have, and prints last.
    required: Collection[Token] | None = None
    optional: Collection[Token] = ()
    last: Token | None = None
    # The tokens between the two in the tree, from the object up.
    path: tuple[Token, ...] = ()
    implied: str = ""

    @property
    def weight(self) -> float:
        return _WEIGHT_PER_STEP ** max(len(self.path) - 1, 0)


def all_pairs(phrases: list[Span]) -> Iterator[Pair]:
    for index, first in enumerate(phrases):
        for second in phrases[index + 1 : index + 1 + _NEIGHBOURS]:
            if first.end <= second.start:
                yield from (Pair(first, second), Pair(second, first))


def linked_pairs(phrases: list[Span], *, nouns: bool) -> Iterator[Pair]:
    """Each phrase as an object, with the subjects of the clause that it hangs in.

    `nouns` lets a predicate be a noun: "is the capital of", and an apposition.
    """
    by_head = {phrase.root: phrase for phrase in phrases}
    for head, phrase in by_head.items():
        role = first_conjunct(head)
        if nouns and role.dep_ in roles.APPOSITIONS and role.head in by_head:
            yield Pair(by_head[role.head], phrase, required=(), implied="is")
        path = _path_to_clause(role, nouns=nouns)
        if path is None or _is_relative_pronoun(head) or _is_alternative(head):
            continue
        required, optional, last = _predicate(role, path)
        for subject in _subjects(path[-1] if path else role):
            words = by_head.get(subject)
            if words and (words.end <= phrase.start or phrase.end <= words.start):
                yield Pair(words, phrase, required, optional, last, tuple(path))


def _path_to_clause(role: Token, *, nouns: bool) -> list[Token] | None:
    if _children(role, {"cop"}):
        return []
    path: list[Token] = []
    token = role
    links = {*roles.DIRECT, *roles.INDIRECT, *roles.GOVERNED, *roles.PREPOSITIONS, *roles.CHAINED}
    while token.dep_ in links and len(path) < _LONGEST_PATH:
        token = token.head
        is_noun = token.pos_ in ("NOUN", "PROPN", "NUM", "PRON")
        if is_noun and not (nouns and (token.dep_ in roles.DIRECT or _children(token, {"cop"}))):
            return None
        path.append(token)
        if (not is_noun or _children(token, {"cop"})) and _subjects(token):
            return None if _is_alternative(token) else path
    return None


def _subjects(verb: Token) -> list[Token]:
    own = _children(verb, roles.SUBJECTS)
    if own and not _is_relative_pronoun(own[0]):
        heads = [token for token in own if not _is_alternative(token)]
        return [conjunct for token in heads for conjunct in (token, *token.conjuncts)]
    if verb.dep_ in roles.RELATIVE and (own or verb.tag_ in ("VBN", "VBG")):
        return [verb.head]
    if not own and verb.dep_ in roles.CONJUNCTS and verb.pos_ in _VERBS:
        return _subjects(verb.head.head if verb.head.dep_ == "cd" else verb.head)
    return []


def _predicate(role: Token, path: list[Token]) -> tuple[set[Token], set[Token], Token | None]:
    required = set(path)
    optional: set[Token] = set()
    for token in path or [role]:
        required.update(_children(token, roles.AUXILIARIES))
        optional.update(c for c in _children(token, roles.ADVERBS) if c.pos_ == "ADV")
        if token.dep_ in roles.CHAINED:
            required.update(_children(token, {"mark"}))
        if token.pos_ == "NOUN":
            required.update(t for t in noun_phrase(token) if t.i < token.i)
        # "was born and raised" shares its "was".
        shares = token.dep_ == "conj" and token.tag_ == token.head.tag_
        if shares and not _children(token, {*roles.SUBJECTS, "aux", "auxpass"}):
            required.update(_children(token.head, {"aux", "auxpass"}))
        # "sold to Jo" would say too little: "sold the farm to".
        for direct in _children(token, roles.DIRECT) if role.dep_ not in roles.DIRECT else ():
            if direct not in path and not _is_relative_pronoun(direct):
                required.update(noun_phrase(direct))
    prepositions = [t for t in path[:1] if t.pos_ == "ADP"] or _children(role, {"case"})[:1]
    return {*required, *prepositions}, optional, next(iter(prepositions), None)


def _children(token: Token, tags: Collection[str]) -> list[Token]:
    return [child for child in token.children if child.dep_ in tags]


def _is_relative_pronoun(token: Token) -> bool:
    return token.tag_ in ("WDT", "WP", "PRELS") or "Rel" in token.morph.get("PronType", None)


def _is_alternative(token: Token) -> bool:
    """Neither side of an "or" is a fact."""
    joints = (c for t in (token, *token.conjuncts) for c in _children(t, {"cc", "cd"}))
    return any(joint.lower_ in ("or", "oder", "o", "ou", "或", "或者") for joint in joints)
