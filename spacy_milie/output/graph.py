"""The knowledge graph: one node for each thing, one edge for each fact, with all its evidence."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from .findings import Docs, Findings, Row, as_findings, by_document
from .mentions import Mention, full_names

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_EVIDENCE = (
    *("doc_id", "sentence", "sentence_start", "sentence_end", "confidence"),
    *("subject_offsets", "predicate_offsets", "object_offsets"),
)
_PLACES = ("GPE", "LOC", "FAC")
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]")


class Node(NamedTuple):
    label: str
    kind: str
    place: str = ""  # what parts it from others of its label: a document, or a place in one

    @property
    def id(self) -> str:
        return f"{self.label} [{self.place}]".strip() if self.place else self.label


class Fact(NamedTuple):
    subject: Node
    label: str
    object: Node
    arguments: tuple[str, ...]
    status: str
    negated: bool
    attribution: str
    condition: str

    @property
    def is_plain(self) -> bool:
        """Whether it may be shown as a bare edge."""
        return self.status == "asserted" and not self.negated


@dataclass
class Support:
    fact: Fact
    evidence: list[Row] = field(default_factory=list)

    @property
    def confidence(self) -> float:
        return max(source["confidence"] for source in self.evidence)


def gather_facts(findings: Iterable[Findings]) -> list[Support]:
    """Each distinct fact, in the order of first mention."""
    stated = [
        statement
        for number, parts in enumerate(by_document(findings), 1)
        for statement in state_facts(parts, number)
    ]
    nodes = {node for fact, _, _ in stated for node in (fact.subject, fact.object)}

    def settled(node: Node, mention: Mention) -> Node:
        """ "Bees" at a sentence's start are the "bees" of other sentences."""
        lower = node._replace(label=node.label[:1].lower() + node.label[1:])
        return lower if mention.opens_sentence and lower in nodes else node

    facts: dict[Fact, Support] = {}
    for fact, (subject, object_), source in stated:
        fact = fact._replace(
            subject=settled(fact.subject, subject), object=settled(fact.object, object_)
        )
        key = fact._replace(label=fact.label.casefold())
        facts.setdefault(key, Support(fact)).evidence.append(source)
    return list(facts.values())


def state_facts(
    parts: list[Findings], number: int
) -> Iterator[tuple[Fact, tuple[Mention, Mention], Row]]:
    """The fact, the mentions and the evidence of each row of the `number`th document."""
    surnames = full_names(
        (name for part in parts for name in part.people),
        (mention for part in parts for pair in part.mentions for mention in pair),
    )

    def node(mention: Mention, other: Mention, start: int, places: tuple[str, ...] = ()) -> Node:
        name, kind = _NOT_IN_XML.sub("", mention.name), mention.kind
        if kind != "name":
            return Node(name, kind, str(number) if kind == "local" else f"{number}:{start}")
        # "Henry Ford founded Ford", "George Washington never saw Washington".
        is_other = surnames.get(name) == other.name or mention.entity in places
        return Node(name if is_other else surnames.get(name, name), kind)

    for part in parts:
        for row, (subject, object_) in zip(part.rows, part.mentions, strict=True):
            starts = [
                (row[f"{slot}_offsets"] or row["predicate_offsets"] or [[0]])[0][0]
                for slot in ("subject", "object")
            ]
            fact = Fact(
                node(subject, object_, starts[0]),
                _label(row),
                node(object_, subject, starts[1], _PLACES),
                tuple(row["arguments"]),
                row["status"],
                row["negated"],
                row["attribution"] or "",
                row["condition"] or "",
            )
            yield fact, (subject, object_), {name: row[name] for name in _EVIDENCE}


def to_networkx(docs: Docs, *, claims: bool = False) -> "MultiDiGraph":
    """A `MultiDiGraph` whose nodes are names, and whose edges have a `label` and `evidence`."""
    return _network(gather_facts(as_findings(docs, claims=claims)))


def write_graphml(findings: Iterable[Findings], file: BinaryIO) -> None:
    import networkx

    graph = _network(gather_facts(findings))
    for *_, attributes in graph.edges(data=True):
        for name, value in attributes.items():
            # GraphML has no lists.
            text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
            attributes[name] = _NOT_IN_XML.sub(" ", text) if isinstance(text, str) else text
    networkx.write_graphml(graph, file, named_key_ids=True)


def _network(facts: Iterable[Support]) -> "MultiDiGraph":
    import networkx

    graph = networkx.MultiDiGraph()
    for number, support in enumerate(facts):
        attributes: dict[str, Any] = support.fact._asdict()
        ends = attributes.pop("subject"), attributes.pop("object")
        graph.add_nodes_from((end.id, {"label": end.label, "kind": end.kind}) for end in ends)
        attributes |= {
            "arguments": list(support.fact.arguments),
            "confidence": support.confidence,
            "count": len(support.evidence),
            "evidence": support.evidence,
        }
        # The key is GraphML's edge id, which must be unique in the whole graph.
        graph.add_edge(ends[0].id, ends[1].id, key=number, **attributes)
    return graph


def _label(row: Row) -> str:
    """A viewer shows only this, and "no bank | lent" has its negation elsewhere."""
    marks = ["negated"] * row["negated"] + [row["status"]] * (row["status"] != "asserted")
    predicate = " ".join(row["predicate"].split())
    return f"{predicate} [{', '.join(marks)}]" if marks else predicate
