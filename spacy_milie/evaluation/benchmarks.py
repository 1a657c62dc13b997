"""Run a pipeline on the public benchmarks. Triples and claims are scored together."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..triples import Triple, read_triples
from . import assets, benchie
from .scores import Extraction, Score

LANGUAGES = ("en", "de", "zh")  # of BenchIE


class Judged(NamedTuple):
    """An extraction from a BenchIE sentence."""

    sentence: int
    slots: list[str]
    confidence: float


def benchie_gold(data: Path, lang: str, split: str) -> dict[int, benchie.Sentence]:
    gold = benchie.read_gold(data / assets.BENCHIE.format(lang=lang))
    return {number: gold[number] for number in gold if benchie.is_dev(number) == (split == "dev")}


def run_benchie(nlp: Language, gold: Mapping[int, benchie.Sentence]) -> list[Judged]:
    """The explicit binary triples, spelled in the gold's tokens."""
    # The Chinese gold has a space after every character, even after a space.
    by_character = nlp.lang == "zh"
    texts = (re.sub(r"(.) ", r"\1", s.text) if by_character else s.text for s in gold.values())
    return [
        Judged(
            number, [" ".join(slot) if by_character else slot for slot in slots], triple.confidence
        )
        for number, doc in zip(gold, nlp.pipe(texts), strict=True)
        for triple in read_triples(doc)
        if not triple.implied and all(slots := _main_slots(triple))
    ]


def score_benchie(gold: Mapping[int, benchie.Sentence], judged: Iterable[Judged]) -> Score:
    return benchie.score(gold, by_sentence(judged))


def by_sentence(judged: Iterable[Judged]) -> dict[int, list[list[str]]]:
    predicted: dict[int, list[list[str]]] = {}
    for extraction in judged:
        predicted.setdefault(extraction.sentence, []).append(extraction.slots)
    return predicted


def run_tuples(nlp: Language, sentences: Iterable[str]) -> dict[str, list[Extraction]]:
    """For CaRB and lexical match."""
    return {doc.text: list(map(_extraction, read_triples(doc))) for doc in nlp.pipe(sentences)}


def _main_slots(triple: Triple) -> list[str]:
    return [triple.subject.text, triple.predicate.text, triple.object.text]


def _extraction(triple: Triple) -> Extraction:
    arguments = [slot.text for slot in (triple.subject, triple.object, *triple.arguments) if slot]
    return Extraction(triple.predicate.text, arguments, triple.confidence)
