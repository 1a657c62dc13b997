"""The pipe with the shipped weights."""

import itertools
import json

import pytest
import spacy
from helpers import TEXT, everything, words

from spacy_milie.decoding.pathways import PATHWAYS
from spacy_milie.triples import read_triples


def test_facts_and_claims_are_kept_apart(nlp):
    doc = nlp(TEXT)
    assert words(doc._.triples) == [
        ("Kestrel Foods", "opened", "a bakery"),
        ("Kestrel Foods", "opened a bakery in", "Leeds"),
        ("The owner", "denied", "it polluted the river"),
    ]
    assert repr(doc._.claims) == "[(it; polluted; the river) denied: The owner denied]"


def test_a_triple_tells_its_place_and_its_parts(nlp):
    doc = nlp("It rained. In 1990, the old farmer sold the mill.")
    triple = next(t for t in doc._.triples if t.object.text == "1990")
    assert triple.predicate.text == "sold the mill In"
    assert triple.predicate.offsets == ((35, 48), (11, 13))
    assert [span.text for span in triple.predicate.spans] == ["sold the mill", "In"]
    assert (triple.subject.root.text, triple.subject.core) == ("farmer", "old farmer")
    assert triple.sent.text == "In 1990, the old farmer sold the mill."
    assert (triple.asserted, triple.negated, triple.implied, triple.votes) == (
        True,
        False,
        False,
        6,
    )
    assert json.loads(json.dumps(triple.to_dict())) == triple.to_dict()
    assert words(list(doc.sents)[1]._.triples) == words(doc._.triples[-2:])


def test_condition_and_negation(nlp):
    doc = nlp("If the dam breaks, the insurer will not pay the farmers.")
    (claim,) = doc._.claims
    assert doc._.triples == []
    assert (claim.status, claim.condition.text) == ("conditional", "If the dam breaks")
    assert (claim.predicate.text, claim.negated) == ("will not pay", True)


def test_facts_without_a_verb(nlp):
    triples = nlp("Halvard Steel chair Ilsa Marrow was born in Ghent, Belgium.")._.triples
    assert set(words(t for t in triples if t.implied)) == {
        ("Ilsa Marrow", "is", "Halvard Steel chair"),
        ("Ghent", "is in", "Belgium"),
    }
    assert {t.subject.core for t in triples if not t.implied} == {"Ilsa Marrow"}


def test_nary_form_gathers_a_verbs_phrases(with_pipe):
    (triple,) = with_pipe("en", form="nary")(
        "She sold the vineyard to a neighbour in 1990."
    )._.triples
    assert repr(triple) == "(She; sold; the vineyard; to a neighbour; in 1990)"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Bees make honey. Cows eat grass.", ("Cows", "eat", "grass")),
        ("de", "Die Firma hat ein Werk gebaut.", ("Die Firma", "hat gebaut", "ein Werk")),
        ("zh", "这家银行收购了一家公司。", ("这家银行", "收购了", "一家公司")),
        ("fr", "Le musée a acheté trois tableaux.", ("Le musée", "a acheté", "trois tableaux")),
    ],
)
def test_blank_pipelines(with_pipe, lang, text, expected):
    doc = with_pipe(lang)(text)
    assert expected in words(doc._.triples)
    assert not doc.has_annotation("SENT_START")


def test_another_parsers_tags(with_pipe):
    doc = with_pipe(spacy.load("de_core_news_sm"))("Der Verein hat den Trainer nicht entlassen.")
    assert words(doc._.triples) == [("Der Verein", "hat nicht entlassen", "den Trainer")]


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "...", "\u200b", "- \n- "])
def test_text_without_words(nlp, text):
    for doc in (nlp(text), *nlp.pipe([text, text])):
        assert doc._.triples == doc._.claims == []


def test_odd_characters_leave_offsets_right(nlp):
    text = "🙂 \x00 ﷺ " + "x" * 5000 + ".\r\n\r\nThe café\u00a0owner sold\r\nthe piano."
    triple = nlp(text)._.triples[-1]
    assert [text[start:end] for start, end in triple.object.offsets] == ["the piano"]
    assert triple.subject.text == "The café\u00a0owner"


def test_a_sentence_longer_than_the_encoders_window(with_pipe):
    clauses = [f"the team of {year} won the cup" for year in range(1800, 1950)]
    doc = with_pipe("en")(", and ".join(clauses) + ", and the goalkeeper bought a lighthouse")
    assert ("the goalkeeper", "bought", "a lighthouse") in words(doc._.triples)
    assert len(set(doc._.triples)) == len(doc._.triples) > 100


def test_list_items_are_read_after_their_lead_in(with_pipe):
    doc = with_pipe("en")(
        "The company denies that:\n- its staff forged the reports\n- it hid the losses"
    )
    assert ("it", "hid", "the losses") in words(doc._.claims)
    assert {triple.subject.text for triple in doc._.triples} <= {"The company"}


def test_every_sentence_of_a_quotation_is_a_claim(nlp):
    doc = nlp(
        'Lund said: "The dam is unsafe. The owner bribed the inspector." The mayor closed the road.'
    )
    assert ("The owner", "bribed", "the inspector") in words(doc._.claims)
    assert {triple.subject.text for triple in doc._.triples} == {"Lund", "The mayor"}


def test_layout_reads_as_clean_text_does(nlp):
    clean = "The mill in Lyon makes paper. It hired six clerks. The owner sold the barn."
    saved = (
        "Early years\nThe mill in Lyon[3] makes\npaper.[4][5] It hired six\u00a0clerks.\n"
        "## The end\nThe owner sold the barn.[citation needed]"
    )
    doc = nlp(saved)
    assert doc.text == saved
    found = [tuple(slot.replace("\u00a0", " ") for slot in slots) for slots in words(doc._.triples)]
    assert found == words(nlp(clean)._.triples)


def test_a_list_of_200_names_gives_no_flood(with_pipe):
    names = [
        f"{first} {last}son"
        for first in ("Ada", "Bo", "Cy", "Di", "Ed") * 2
        for last in "BCDFGHJKLMNPRSTVWYZA"
    ]
    doc = with_pipe("en")(f"The signatories include {', '.join(names)}.")
    assert 100 < len(read_triples(doc)) < 400


def test_pipe_gives_what_single_calls_give(nlp):
    texts = [TEXT, "", "Bees make honey.", "The bank, founded in 1901, owns a tower. " * 3, " "]
    assert list(map(everything, nlp.pipe(texts))) == [everything(nlp(text)) for text in texts]


def test_pipe_streams(nlp):
    doc = next(nlp.pipe(itertools.repeat("Bees make honey."), batch_size=4))
    assert words(doc._.triples) == [("Bees", "make", "honey")]


def test_float32_gives_the_same_triples(nlp, monkeypatch):
    expected, model = everything(nlp(TEXT)), nlp.get_pipe("milie").model
    monkeypatch.setenv("MILIE_FLOAT32", "1")
    model.weights_changed()
    assert everything(nlp(TEXT)) == expected
    model.weights_changed()


def test_a_second_run_replaces_the_triples(nlp, with_pipe):
    doc = nlp(TEXT)
    with_pipe("en", max_triples=1).get_pipe("milie")(doc)
    assert [len(read_triples(sent)) for sent in doc.sents] == [1, 1]


@pytest.mark.parametrize("pathway", PATHWAYS)
def test_each_pathway_alone(with_pipe, pathway):
    (triple,) = with_pipe("en", pathways=[pathway])("The choir sang a hymn.")._.triples
    assert (repr(triple), triple.votes) == ("(The choir; sang; a hymn)", 1)


def test_threshold(with_pipe):
    confidences = sorted(t.confidence for t in read_triples(with_pipe("en")(TEXT)))
    threshold = (confidences[0] + confidences[1]) / 2
    kept = read_triples(with_pipe("en", threshold=threshold)(TEXT))
    assert sorted(t.confidence for t in kept) == confidences[1:]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"form": "ternary"}, "'binary', 'nary'"),
        ({"pathways": ["sso"]}, "'spo', 'sop'"),
        ({"pathways": "spo"}, "a list of"),
        ({"pathways": []}, "one or more"),
        ({"pathways": "dyn"}, "or 'dynamic'"),
        ({"proposals": "only"}, "'add', 'replace'"),
        ({"proposals": "replace"}, "needs a proposer"),
        ({"threshold": 30}, "from 0 to 1"),
        ({"max_triples": 0}, "1 or more"),
    ],
)
def test_wrong_settings_name_the_valid_values(config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe("milie", config=config)
