"""Turn spaCy examples into passages with targets."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy.training import Example

from ..models.passage import DEP, HEAD, POS, Passage
from ..models.targets import Target, make_targets
from ..triples import read_triples
from .passages import DocWords

# The pipe must work with no parser, and on headlines and chat.
_CHANCE_NO_PARSE = 0.25
_CHANCE_LOWER_CASE = 0.05
_CHANCE_NO_FULL_STOP = 0.15


def make_lessons(examples: Sequence[Example]) -> Iterator[tuple[Passage, list[Target]]]:
    """A passage for each sentence of each reference; the whole text where it has no sentences."""
    for index, example in enumerate(examples):
        reference = example.reference
        shown, labelled = DocWords(example.predicted, index), DocWords(reference, index)
        if shown.text != labelled.text:
            raise ValueError(
                f"An example's two documents differ in their text: {shown.text[:80]!r}"
            )
        # Anchors come from the reference's parse, which stays the same from epoch to epoch.
        parsed = labelled if reference.has_annotation("DEP") else shown
        sentences = (
            list(reference.sents) if reference.has_annotation("SENT_START") else [reference[:]]
        )
        by_sentence = [[triple.record for triple in read_triples(span)] for span in sentences]
        if len(sentences) > 1 and sum(map(len, by_sentence)) < len(read_triples(reference)):
            sentences, by_sentence = [reference[:]], [[t.record for t in read_triples(reference)]]
        for sentence, records in zip(sentences, by_sentence, strict=True):
            start, end = shown.starts.searchsorted(
                [sentence.start_char, sentence.end_char]
            ).tolist()
            if start < end:
                targets = make_targets(parsed.passage(start, end), records)
                yield _vary(shown.passage(start, end), targets), targets


def _vary(passage: Passage, targets: list[Target]) -> Passage:
    if random.random() < _CHANCE_NO_PARSE:
        passage.features[:, [DEP, POS, HEAD]] = 0
    if random.random() < _CHANCE_LOWER_CASE:
        passage.words = [word.lower() for word in passage.words]
    last = len(passage.words)
    is_marked = any(last in words for target in targets for words in target.marks.values())
    if (
        last > 1
        and passage.words[-1] in ".。"
        and not is_marked
        and random.random() < _CHANCE_NO_FULL_STOP
    ):
        features = passage.features[:-1]
        features[features[:, HEAD] == last, HEAD] = 0
        return replace(passage, words=passage.words[:-1], features=features)
    return passage
