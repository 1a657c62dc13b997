"""The knowledge graph as RDF. Only a positive, asserted fact is a plain triple."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import BinaryIO
from urllib.parse import quote

from rdflib import RDF, RDFS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node as Term

from .findings import Docs, Findings, as_findings
from .graph import Node, Support, gather_facts

MILIE = Namespace("urn:milie:term:")
_PREFIXES = {"rdf": str(RDF), "rdfs": str(RDFS), "milie": str(MILIE)}

Description = tuple[Term, list[tuple[URIRef, Term]]]


def to_rdf(docs: Docs, *, claims: bool = False) -> Graph:
    """An rdflib graph with each fact, its labels and its evidence."""
    graph = Graph()
    graph.bind("milie", MILIE)
    for subject, properties in _describe(gather_facts(as_findings(docs, claims=claims))):
        for predicate, object_ in properties:
            graph.add((subject, predicate, object_))
    return graph


def write_turtle(findings: Iterable[Findings], file: BinaryIO) -> None:
    """rdflib spells each term. Its `Graph` would take longer than a tenth of the extraction."""
    names = Graph(bind_namespaces="none")
    for prefix, address in _PREFIXES.items():
        names.bind(prefix, address)
        file.write(f"@prefix {prefix}: <{address}> .\n".encode())
    short = lru_cache(None)(lambda predicate: predicate.n3(names.namespace_manager))
    for subject, properties in _describe(gather_facts(findings)):
        lines = (
            f"{predicate.n3() if predicate.startswith('urn:milie:r') else short(predicate)} "
            + object_.n3()
            for predicate, object_ in properties
        )
        file.write("\n{} {} .\n".format(subject.n3(), " ;\n    ".join(lines)).encode())


def _describe(facts: Iterable[Support]) -> Iterator[Description]:
    terms: dict[Node | str, Term] = {}
    for support in facts:
        fact = support.fact
        for thing in (fact.subject, fact.label, fact.object):
            if thing not in terms:
                terms[thing] = _term(thing)
                label = thing if isinstance(thing, str) else thing.label
                yield terms[thing], [(RDFS.label, Literal(label))]
        subject, relation, object_ = terms[fact.subject], terms[fact.label], terms[fact.object]
        if fact.is_plain:
            yield subject, [(URIRef(str(relation)), object_)]
        sources = [BNode() for _ in support.evidence]
        context = {"attribution": fact.attribution, "condition": fact.condition}
        yield (
            BNode(),
            [
                (RDF.type, RDF.Statement),
                (RDF.subject, subject),
                (RDF.predicate, relation),
                (RDF.object, object_),
                (MILIE.status, Literal(fact.status)),
                (MILIE.negated, Literal(fact.negated)),
                *((MILIE[name], Literal(text)) for name, text in context.items() if text),
                *((MILIE.argument, Literal(argument)) for argument in fact.arguments),
                *((MILIE.evidence, source) for source in sources),
            ],
        )
        for source, evidence in zip(sources, support.evidence, strict=True):
            values = ((k, str(v) if isinstance(v, list) else v) for k, v in evidence.items())
            yield source, [(MILIE[name], Literal(value)) for name, value in values]


def _term(thing: Node | str) -> Term:
    if isinstance(thing, str):
        return _address("relation", thing.lower())
    # A blank node cannot merge with another document's when two files are loaded together.
    return _address("thing", thing.label) if thing.kind == "name" else BNode()


def _address(kind: str, name: str) -> URIRef:
    spelled = quote(name, safe=" ").replace("_", "%5F").replace(" ", "_")
    if len(spelled) > 400:  # stores limit an address's length
        spelled = hashlib.sha256(name.encode()).hexdigest()
    return URIRef(f"urn:milie:{kind}:{spelled}")
