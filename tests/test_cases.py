import re

import pytest
from helpers import ROOT, words

BLOCKS = (ROOT / "tests/cases.txt").read_text(encoding="utf8").strip().split("\n\n")[1:]


def plain(slots):
    return [re.sub(r"^(the|an?) ", "", slot.strip("[]").lower()) for slot in slots]


@pytest.mark.parametrize("parsed", [True, False], ids=["parser", "blank"])
@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block[:30])
def test_case(nlp, with_pipe, block, parsed):
    text, *lines = block.split("\n")
    lang, text = re.fullmatch(r"(?:\[(\w+)\] )?(.*)", text).groups("en")
    doc = (nlp if parsed and lang == "en" else with_pipe(lang))(text.replace(r"\n", "\n"))
    facts = list(map(plain, words(doc._.triples)))
    claims = [
        plain([*slots, (claim.condition or claim.attribution or claim.subject).text])
        for claim, slots in zip(doc._.claims, words(doc._.claims), strict=True)
    ]
    for line in lines:
        wanted = plain(field.lstrip("@? ") for field in line[2:].split(" | "))
        assert (wanted in (claims if len(wanted) == 4 else facts)) == (line[0] == "+"), line
