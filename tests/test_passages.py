import textwrap

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_milie.models.passage import END, HEAD, START
from spacy_milie.models.spelling import spell
from spacy_milie.pipes.layout import find_bullets, find_quotations
from spacy_milie.pipes.passages import DocWords
from spacy_milie.words import find_words

NLP = spacy.blank("en")


def passages(doc):
    return list(DocWords(doc, 0).passages())


def test_written_words():
    text = "He's re-elected in the U.S., didn't pay 1,365.50 for 3 km² 在2009年"
    found = [text[start:end] for start, end in find_words(text)]
    assert (
        " ".join(found) == "He 's re-elected in the U.S. , didn't pay 1,365.50 for 3 km² 在 2009 年"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_layout_breaks_cut_and_hard_wraps_do_not(newline):
    text = "Mill Sold\n\nJo sold the\nmill.\n- It is old\n2. It leaks".replace("\n", newline)
    found = [" ".join(passage.words) for passage in passages(NLP(text))]
    assert found == ["Mill Sold", "Jo sold the mill .", "It is old", "It leaks"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Early life\nShe was born in a village in Kent.",
            ["Early life", "She was born in a village in Kent ."],
        ),
        ("Annual Report\nBees make honey.", ["Annual Report", "Bees make honey ."]),
        ("Go.\n# Mill sold\nJo left", ["Go .", "Mill sold", "Jo left"]),
        ("Mill\n====\nit leaks", ["Mill", "it leaks"]),
        ("历史\n这家银行收购了一家公司。", ["历 史", "这 家 银 行 收 购 了 一 家 公 司 。"]),
        ("Jo left.[1][2] Al[note 3] set a[0].", ["Jo left .", "Al set a [ 0 ] ."]),
        (
            "Jo denied that\nNorvex had bribed the town's officials",
            ["Jo denied that Norvex had bribed the town 's officials"],
        ),
        (
            "The firm bought\nHalvard Steel for ten million pounds",
            ["The firm bought Halvard Steel for ten million pounds"],
        ),
    ],
)
def test_headings_and_citation_marks(text, expected):
    assert [" ".join(passage.words) for passage in passages(NLP(text))] == expected


@given(st.integers(25, 90))
def test_no_width_of_wrapping_makes_a_heading(width):
    text = (
        "Northern Mills Limited Chairman John Smith visited The Hague in May. Police say Norvex "
        "Holdings paid Oda Venn and Ilsa Marrow. Critics of The Times doubt Halvard Steel."
    )
    wrapped = passages(NLP(textwrap.fill(text, width)))
    assert [p.words for p in wrapped] == [p.words for p in passages(NLP(text))]


def test_a_wrapped_line_that_starts_like_a_list_item_stays_in_its_sentence():
    assert find_bullets("Sie kam\n– wie immer –\nerst am\n3. Oktober an") == []
    assert len(find_bullets("Steps:\n1. Stir\n2. Bake\n\n3) Eat")) == 3


@pytest.mark.parametrize(
    ("text", "cut", "count"),
    [
        ("If so , Jo stays", 3, 1),
        ("Jo said [3] Al left", 5, 1),
        ("Jo denied\nit sank", 3, 1),
        ("jo left al stayed", 2, 2),
        ("Jo left Al stayed", 2, 2),
    ],
)
def test_a_boundary_that_is_plainly_wrong_is_read_across(text, cut, count):
    doc = NLP(text)
    for token in doc:
        token.is_sent_start = token.i in (0, cut)
    assert (len(passages(doc)), len(list(doc.sents))) == (count, 2)


def test_a_lead_in_reaches_its_whole_list_and_no_further():
    text = (
        "Jo says:\n- It leaks. It creaks.\n- It sags.\nWe left.\n\nAl says:\n\nIt holds. We stayed."
    )
    assert [" ".join(passage.words) for passage in passages(NLP(text))] == [
        "Jo says :",
        "Jo says : It leaks .",
        "Jo says : It creaks .",
        "Jo says : It sags .",
        "We left .",
        "Al says :",
        "Al says : It holds .",
        "Al says : We stayed .",
    ]


def test_nested_lead_ins():
    text = (
        "Rules:\n(a) If Jo goes:\n  - Al pays.\n    He waits.\n(b) Bo pays.\n\n"
        "Note: it rains. We stay.\nSo it is?!"
    )
    found = passages(NLP(text))
    assert [" ".join(passage.words) for passage in found] == [
        "Rules :",
        "Rules : If Jo goes :",
        "Rules : If Jo goes : Al pays .",
        "Rules : If Jo goes : He waits .",
        "Rules : Bo pays .",
        "Note : it rains .",
        "We stay .",
        "So it is ? !",
    ]
    assert [passage.is_question for passage in found[-2:]] == [False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('A 12" pipe. Jo said "It leaks. Fix it." Al did.', ['"It leaks. Fix it."']),
        ("„Es tropft“, sagte Jo. »Ja«, sagte Al.", ["„Es tropft“", "»Ja«"]),
        ("‘It can’t last. Go.’ The boys’ boat left in the '90s.", ["‘It can’t last. Go.’"]),
        ("“It leaks.\nIt sags.\n\nWe left.", ["“It leaks.\nIt sags."]),
        ("Jo wrote\n> It leaks.\n> 5 is more", ["> It leaks."]),
        ('他说"好。"我走了。', ['"好。"']),
    ],
)
def test_quotations(text, expected):
    assert [text[start:end] for start, end in find_quotations(text)] == expected


def test_heads_point_at_words(nlp):
    (passage,) = passages(nlp("The re-elected mayor spoke"))
    assert passage.words == ["The", "re-elected", "mayor", "spoke"]
    assert passage.features[[0, 2, 3], HEAD].tolist() == [3, 4, 0]


def test_tokenised_text_is_spelled_as_written():
    (passage,) = passages(NLP("Jo 's mill ( 1901 ) did n't cost $ 5 ."))
    assert spell(passage)[0] == "Jo's mill (1901) didn't cost $5."


@given(st.text("ab 他,.?\u00a0🙂", max_size=30), st.integers(1, 60))
def test_each_word_belongs_to_one_short_passage(text, copies):
    text *= copies
    own = []
    for passage in passages(NLP(text)):
        assert len(passage.words) <= 120
        own += passage.features[passage.first_own - 1 : passage.end_own - 1, [START, END]].tolist()
    assert own == list(map(list, find_words(text)))
