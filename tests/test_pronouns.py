import pytest
import spacy
import srsly
from helpers import ROOT, labelled

from spacy_milie.evaluation.pronouns import count_resolved
from spacy_milie.triples import read_triples


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Marie Curie was born in Warsaw. She left Poland.", "Marie Curie"),
        ("Tom Baker was a painter. He sold the farm. He left Poland.", "Tom Baker"),
        ("Anna Berg met Lena Holm. She left Poland.", None),
        ("John Smith married a nurse. She left Poland.", None),
        ("John Smith and Tom Baker arrived. He left Poland.", None),
        ('Tom Baker said: "He left Poland."', None),
        ("Tom Baker was a painter.\n\nHe left Poland.", None),
        ("France declared war in 1870. He left Poland.", None),
        ("Mr. Brown arrived late. She left Poland.", None),
        ("Tom Baker built a boat. It left Poland.", None),
    ],
)
def test_the_rule_answers_only_when_sure(nlp, text, expected):
    slot = next(t.subject for t in read_triples(nlp(text)) if t.predicate.text == "left")
    assert (slot.resolved and slot.resolved.text) == expected == slot.to_dict()["resolved"]


def test_a_coreference_component_goes_before_the_rule():
    text = "Anna Berg met Lena Holm. She left Poland."
    doc = labelled(text, ("She", "left", "Poland"), nlp=spacy.load("en_core_web_sm"))
    doc.spans["coref_clusters_1"] = [doc[3:5], doc[6:7]]
    (triple,) = doc._.triples
    assert (triple.subject.resolved.text, triple.object.resolved) == ("Lena Holm", None)


def test_accuracy_on_running_text(nlp, data):
    labels = srsly.read_jsonl(ROOT / "assets/pronouns/dev.jsonl")
    with nlp.select_pipes(disable="milie"):
        counts = count_resolved(nlp, data, labels)
    assert counts["right"] >= 0.9 * counts["answered"] >= 20
