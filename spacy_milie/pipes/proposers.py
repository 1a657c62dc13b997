"""Registered functions that supply slots from the parse, the entities or a span group."""

from collections.abc import Iterator, Sequence
from functools import partial

import spacy
from spacy.tokens import Span, Token

from ..triples.pronouns import entity_at
from .deepex.phrases import first_conjunct
from .proposals import SLOTS, Proposer, Spans
from .span_groups import spans_within

# In the tag sets of spaCy's English, German and other parsers.
_OBJECTS = {
    *("dobj", "attr", "acomp", "oprd", "dative", "pobj"),
    *("oa", "da", "og", "pd"),
    *("obj", "iobj", "obl", "nmod:prep"),
}
_OWN_FACTS = {"relcl", "acl", "advcl", "appos", "conj", "cc", "punct", "rc", "app", "cd", "cj"}
# Each span is paired with so many on each side, or a list of names would give their square.
_NEIGHBOURS = 8


@spacy.registry.misc("spacy-milie.ClauseObjects.v1")
def make_clause_objects() -> Proposer:
    """The objects, complements and adverbial phrases of each clause, as ClausIE takes them."""
    return _clause_objects


@spacy.registry.misc("spacy-milie.Entities.v1")
def make_entities(
    slots: Sequence[str] = ("subject", "object"), labels: Sequence[str] | None = None
) -> Proposer:
    """Named entities, singly or in pairs."""
    return partial(_entities, _checked(slots), labels)


@spacy.registry.misc("spacy-milie.SpanGroup.v1")
def make_span_group(key: str = "ruler", slots: Sequence[str] = ("subject", "object")) -> Proposer:
    """The spans of `doc.spans[key]`, singly or in pairs."""
    return partial(_span_group, key, _checked(slots))


def _clause_objects(sentence: Span) -> Iterator[Spans]:
    if not sentence[0].dep:
        raise ValueError("The ClauseObjects proposer needs a parser before the pipe.")
    for token in sentence:
        role = first_conjunct(token)
        is_in_phrase = role.dep_ == "nk" and role.head.pos_ == "ADP"
        if token.pos_ in ("NOUN", "PROPN", "NUM", "ADJ") and (
            role.dep_ in _OBJECTS or is_in_phrase
        ):
            yield {"object": _phrase(token)}


def _phrase(head: Token) -> Span:
    """The head's subtree, without the clauses and conjuncts that make facts of their own."""
    start, end = head.i, head.i + 1
    for child in reversed(list(head.lefts)):
        if child.dep_ in ("case", "cc", "cop", "mark", "nsubj") and child.left_edge == child:
            break
        start = child.left_edge.i
    for child in head.rights:
        if child.dep_ in _OWN_FACTS:
            break
        end = child.right_edge.i + 1
    return head.doc[start:end]


def _entities(
    slots: Sequence[str], labels: Sequence[str] | None, sentence: Span
) -> Iterator[Spans]:
    if not sentence[0].ent_iob:
        raise ValueError("The Entities proposer needs an entity recogniser before the pipe.")
    firsts = (token for token in sentence if token.ent_iob_ == "B")
    return _fill(slots, [entity_at(t) for t in firsts if labels is None or t.ent_type_ in labels])


def _span_group(key: str, slots: Sequence[str], sentence: Span) -> Iterator[Spans]:
    return _fill(slots, spans_within(sentence, key))


def _fill(slots: Sequence[str], spans: list[Span]) -> Iterator[Spans]:
    for index, span in enumerate(spans):
        if len(slots) == 1:
            yield {slots[0]: span}
        else:
            near = spans[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
            yield from ({slots[0]: span, slots[1]: other} for other in near if other is not span)


def _checked(slots: Sequence[str]) -> Sequence[str]:
    if len(set(slots)) != len(slots) or len(slots) not in (1, 2) or not set(slots) <= set(SLOTS):
        raise ValueError(f"slots must list one or two of {', '.join(SLOTS)}, not {slots!r}.")
    return slots
