"""What proposers gain, and how often `complete` rejects a pair that no fact links."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from spacy.tokens import Doc, Span

from ..pipes.deepex.pipe import make_pairs_proposer
from ..pipes.milie import Milie
from ..pipes.proposers import make_clause_objects, make_entities
from ..triples import Slot, read_triples
from .benchmarks import benchie_gold, run_benchie, score_benchie
from .comparison import f1_at, with_interval
from .shared_model import SharedModel
from .tables import Row, percent, score_cells


def proposer_rows(shared: SharedModel, data: Path) -> Iterator[Row]:
    gold = benchie_gold(data, "en", "dev")
    proposers = {
        "ClauseObjects": make_clause_objects(),
        "Entities": make_entities(),
        "DeepExPairs": make_pairs_proposer(),
    }
    variants: dict[str, dict] = {"free extraction": {}, "binarising": {"binarise": True}}
    for (name, proposer), use in product(proposers.items(), ("add", "replace")):
        variants[f"{name}, {use}"] = {"proposer": proposer, "proposals": use}
    free = None
    for name, settings in variants.items():
        judged = run_benchie(shared.pipeline("en", entities=True, **settings), gold)
        score, f1 = score_benchie(gold, judged), f1_at(gold, judged)
        free = f1 if free is None else free
        yield {"Source": name, **score_cells(score), "Gain": with_interval(f1 - free, "+")}


def rejection_rows(pipe: Milie, labelled: Sequence[Doc]) -> Iterator[Row]:
    """From each labelled sentence, one pair of each kind that it has."""
    chooser = random.Random(0)
    pairs: Counter[str] = Counter()
    rejected: Counter[str] = Counter()
    for doc in labelled:
        for kind, options in _pairs(doc).items():
            if options:
                subject, object_ = chooser.choice(options)
                pairs[kind] += 1
                rejected[kind] += not pipe.complete(subject=subject, object=object_, claims=True)
    for kind, count in pairs.items():
        yield {"Pairs": kind, "Tried": count, "Rejected": percent(rejected[kind] / count)}


def _pairs(doc: Doc) -> dict[str, list[tuple[Span, Span]]]:
    triples = read_triples(doc)

    def overlaps(span: Span, *slots: Slot) -> bool:
        ranges = (pair for slot in slots for pair in slot.offsets)
        return any(start < span.end_char and span.start_char < end for start, end in ranges)

    def is_wrong(subject: Span, object_: Span) -> bool:
        is_apart = subject.end <= object_.start or object_.end <= subject.start
        return is_apart and not any(
            overlaps(subject, t.subject) and overlaps(object_, t.object, t.predicate)
            for t in triples
        )

    whole = [t for t in triples if len(t.subject.offsets) == len(t.object.offsets) == 1]
    true = [(triple.subject.spans[0], triple.object.spans[0]) for triple in whole]
    mixed = [(subject, object_) for subject, _ in true for _, object_ in true]
    return {
        "labelled": true,
        "wrong: from two facts": [pair for pair in mixed if is_wrong(*pair)],
        "wrong: swapped": [pair[::-1] for pair in true if is_wrong(*pair[::-1])],
    }
