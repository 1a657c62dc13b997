"""The phrases of a sentence that may be a subject or an object."""

from spacy.tokens import Span, Token

from ..span_groups import spans_within
from . import roles

_NOUNS = ("NOUN", "PROPN", "PRON", "NUM")
_ARGUMENTS = {*roles.SUBJECTS, *roles.DIRECT, *roles.INDIRECT, *roles.GOVERNED, *roles.APPOSITIONS}


def find_phrases(sentence: Span, spans_key: str | None, *, mended: bool) -> list[Span]:
    if spans_key:
        return spans_within(sentence, spans_key)
    if not sentence[0].dep:
        raise ValueError(
            "deepex needs noun phrases. Put a parser before it, or put spans in doc.spans[KEY] "
            'and name them: nlp.add_pipe("deepex", config={"spans_key": KEY}).'
        )
    if not mended and (find_chunks := sentence.vocab.get_noun_chunks):
        # `Span.noun_chunks` would scan the whole document.
        return [sentence.doc[start:end] for start, end, _ in find_chunks(sentence)]
    return [noun_phrase(token) for token in sentence if _heads_argument(token)]


def noun_phrase(head: Token) -> Span:
    """The head with what is before it, and with the "of" phrases and names that complete it."""
    start, end = head.i, head.i + 1
    for child in reversed(list(head.lefts)):
        if child.dep_ in roles.CLAUSE_PARTS and not _is_hyphen(child):
            break
        start = child.left_edge.i
    for child in head.rights:
        if child.dep_ in roles.CLAUSE_PARTS and not _is_hyphen(child):
            break
        if child.pos_ != "ADP":
            end = noun_phrase(child).end
        elif child.lower_ in ("of", "von") and child.n_rights:
            end = max(noun_phrase(governed).end for governed in child.rights)
        else:
            break
    return head.doc[start:end]


def first_conjunct(token: Token) -> Token:
    """It has the role that the others share."""
    while token.dep_ in roles.CONJUNCTS and token.head != token:
        token = token.head
    return token


def _heads_argument(token: Token) -> bool:
    first = first_conjunct(token)
    if token.pos_ not in (*_NOUNS, "ADJ", "X") or token.is_space:
        return False
    if first.dep_ == "nk":  # in German, both a noun's own words and a preposition's noun
        return first.head.pos_ == "ADP" and token.pos_ in _NOUNS
    has_copula = any(child.dep_ == "cop" for child in first.children)
    return first.dep_ in _ARGUMENTS or has_copula


def _is_hyphen(token: Token) -> bool:
    return token.text == "-" and not token.whitespace_
