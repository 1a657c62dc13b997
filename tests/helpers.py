from pathlib import Path

import spacy

from spacy_milie.triples import Record, read_triples, write_records

ROOT = Path(__file__).parent.parent
TEXT = "Kestrel Foods opened a bakery in Leeds. The owner denied that it polluted the river."


def words(triples):
    return [(t.subject.text, t.predicate.text, t.object.text) for t in triples]


def labelled(text, *triples, nlp=None, **fields):
    """A document with these triples, each three strings of the text, whatever a model would say."""
    doc = (nlp or spacy.blank("en"))(text)
    records, at = [], 0
    for slots in triples:
        at = start = text.index(slots[0], at)
        ranges = []
        for slot in slots:
            at = text.index(slot, at)
            ranges.append(((at, at + len(slot)),) if slot else ())
            at += len(slot)
        records.append(Record((start, at), *ranges, **fields))
    write_records(doc, records)
    return doc


def everything(doc):
    """All that is stored of a document's triples, but for the confidence, which may be rounded."""
    return [triple.record._replace(confidence=0) for triple in read_triples(doc)]
