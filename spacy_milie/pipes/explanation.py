"""Show how the pipe reached its triples: each pathway's tree of steps, and the votes."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.tokens import Doc

from ..decoding.pathways import LEAST_STEP_CHANCE
from ..decoding.protocol import UNKNOWN, StateScorer
from ..models.passage import Passage
from ..triples import Triple
from .milie import Milie
from .passages import DocWords
from .proposals import SLOTS
from .records import gather_records


def explain(pipe: Milie, doc: Doc) -> str:
    """`doc` has been through the components before the pipe."""
    words, decoder = DocWords(doc, 0), pipe.decoder

    def describe(scorer: StateScorer, batch: Sequence[Passage]) -> list[list[str]]:
        (passage,) = batch
        pathways, taken = decoder.pathways_of(scorer)
        lines = [" ".join(words.text[slice(*passage.sent)].split())]
        for pathway in pathways if taken is None else [pathways[int(taken.argmax())]]:
            lines += ["", pathway, *_tree(scorer, passage, [0, *[UNKNOWN] * 3], pathway)]
        found = zip(batch, decoder(scorer), strict=True)
        limit = pipe.settings.max_triples
        (records,) = gather_records([words], found, nary=decoder.nary, max_triples=limit)
        lines += ["", "votes  confidence  triple"]
        for record in records:
            triple = Triple(doc, record, words.text, 0)
            lines.append(f"{triple.votes:5}  {triple.confidence:10.2f}  {triple!r}")
        return [lines]

    return "\n\n".join(
        "\n".join(lines)
        for passage in words.passages()
        for _, lines in pipe.model.decode([doc], [passage], describe)
    )


def _tree(scorer: StateScorer, passage: Passage, state: list[int], steps: str) -> Iterator[str]:
    if not steps:
        return
    slot = "spo".index(steps[0])
    (chances,) = scorer.next_anchors(np.array([state]), np.array([slot]))
    anchors = np.flatnonzero(chances >= LEAST_STEP_CHANCE).tolist()
    if not anchors:
        yield f"└─ no {SLOTS[slot]}"
    for anchor in anchors:
        name = " ".join(passage.words[word - 1] for word in scorer.words_of(0, anchor))
        branch, stem = ("└─", "   ") if anchor == anchors[-1] else ("├─", "│  ")
        empty = "(implied)" if slot == 1 else "(empty)"
        yield f"{branch} {SLOTS[slot]}: {name or empty}  {chances[anchor]:.2f}"
        further = [*state[: slot + 1], anchor, *state[slot + 2 :]]
        yield from (stem + line for line in _tree(scorer, passage, further, steps[1:]))
