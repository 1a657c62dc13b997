from pathlib import Path

from spacy_milie.triples import read_triples

ROOT = Path(__file__).parent.parent
TEXT = "Kestrel Foods opened a bakery in Leeds. The owner denied that it polluted the river."


def words(triples):
    return [(t.subject.text, t.predicate.text, t.object.text) for t in triples]


def everything(doc):
    """All that is stored of a document's triples, but for the confidence, which may be rounded."""
    return [triple.record._replace(confidence=0) for triple in read_triples(doc)]
