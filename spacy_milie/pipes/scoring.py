"""The scores of `nlp.evaluate`: exact matches with the reference's triples."""

from collections.abc import Callable, Iterable
from typing import Any

import spacy
from spacy.scorer import PRFScore
from spacy.training import Example

from ..triples import Triple, read_triples

_ATTRIBUTES: dict[str, Callable[[Triple], object]] = {
    "status": lambda triple: triple.status,
    "negated": lambda triple: triple.negated,
    "core": lambda triple: (triple.subject.core, triple.object.core),
}


def score_triples(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """P, R and F of the three slots' text; of the matched triples, each attribute's accuracy."""
    counts = PRFScore()
    pairs: list[tuple[Triple, Triple]] = []
    for example in examples:
        predicted, gold = (
            {(t.subject.text, t.predicate.text, t.object.text): t for t in read_triples(doc)}
            for doc in (example.predicted, example.reference)
        )
        counts.score_set(set(predicted), set(gold))
        pairs += [(predicted[key], gold[key]) for key in predicted.keys() & gold.keys()]
    labelled = counts.tp + counts.fn > 0
    scores: dict[str, float | None] = {
        f"triples_{name}": value if labelled else None for name, value in counts.to_dict().items()
    }
    for name, read in _ATTRIBUTES.items():
        right = sum(read(first) == read(second) for first, second in pairs)
        scores[f"triples_{name}_acc"] = right / len(pairs) if pairs else None
    return scores


@spacy.registry.scorers("spacy-milie.triples_scorer.v1")
def make_triples_scorer() -> Callable[..., dict[str, float | None]]:
    return score_triples
