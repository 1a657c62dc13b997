"""The paper's tables and figures, for our model on dev."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from spacy.tokens import Doc
from spacy.training import Example

from ..decoding.decoder import DYNAMIC
from ..decoding.pathways import PATHWAYS
from ..models.paper.instances import nary_tuples
from ..models.targets import make_targets
from ..pipes.passages import DocWords
from ..pipes.proposals import SLOTS
from ..pipes.scoring import score_triples
from ..training.corpus import read_docs
from ..triples import read_triples
from . import assets
from .benchmarks import LANGUAGES, benchie_gold, run_benchie, score_benchie
from .hybrid import proposer_rows, rejection_rows
from .plots import draw_analyses
from .shared_model import SharedModel
from .tables import Row, percent, save_tables

_CHOICES = {**{name: [name] for name in PATHWAYS}, "DYN": DYNAMIC, "Water filling": PATHWAYS}


def write_analyses(project: Path, corpus: Path, output: Path, **settings: Path | None) -> str:
    """Save `analyses.md`, `analyses.json` and `analyses.png`, and return the Markdown."""
    data = assets.verified_assets(project)
    shared = SharedModel.from_weights(**settings)
    held_out = {file.stem: list(read_docs(file)) for file in sorted(corpus.glob("*.spacy"))}
    errors = list(_error_rows(shared, data))
    tables = {
        "F1 by pathway": list(_pathway_rows(shared, data, held_out["ar"])),
        "Wrong triples by faulty slot, %": errors,
        "Entropy of dependency tags / parts of speech, in nats": [
            _entropy_row(lang, held_out[lang]) for lang in LANGUAGES
        ],
        "Hybrid extraction, BenchIE en": list(proposer_rows(shared, data)),
        "Pairs given to complete()": list(rejection_rows(shared.pipe, held_out["en"])),
        "Held-out labels as BIO tags": [_bio_row(lang, docs) for lang, docs in held_out.items()],
    }
    text = save_tables(tables, output / "analyses.md")
    draw_analyses(errors, count_tags(held_out["en"], "dep_"), output / "analyses.png")
    return text


def count_tags(labelled: Iterable[Doc], attribute: str) -> dict[str, Counter[str]]:
    """For each slot, the tags of its tokens."""
    counts: dict[str, Counter[str]] = {slot: Counter() for slot in SLOTS}
    for triple in (triple for doc in labelled for triple in read_triples(doc)):
        for slot, tags in counts.items():
            tags.update(getattr(t, attribute) for span in getattr(triple, slot).spans for t in span)
    return counts


def entropy(counts: Mapping[str, int]) -> float:
    total = sum(counts.values())
    return -sum(count / total * math.log(count / total) for count in counts.values())


def _pathway_rows(shared: SharedModel, data: Path, arabic: Sequence[Doc]) -> Iterator[Row]:
    for lang in LANGUAGES:
        gold = benchie_gold(data, lang, "dev")
        row: Row = {"Language": lang}
        for name, pathways in _CHOICES.items():
            judged = run_benchie(shared.pipeline(lang, pathways=pathways), gold)
            row[name] = percent(score_benchie(gold, judged).f1)
        yield row
    row = {"Language": "ar (labels)"}
    for name, pathways in _CHOICES.items():
        docs = shared.pipeline("ar", pathways=pathways).pipe(doc.text for doc in arabic)
        row[name] = percent(score_triples(map(Example, docs, arabic))["triples_f"])
    yield row


def _error_rows(shared: SharedModel, data: Path) -> Iterator[Row]:
    for lang in LANGUAGES:
        gold = benchie_gold(data, lang, "dev")
        judged = run_benchie(shared.pipeline(lang), gold)
        wrong = list(filter(any, (gold[j.sentence].faulty_slots(j.slots) for j in judged)))
        shares = (sum(faults[index] for faults in wrong) / len(wrong) for index in range(3))
        yield {"Language": lang, "Wrong": len(wrong)} | dict(
            zip(SLOTS, map(percent, shares), strict=True)
        )


def _entropy_row(lang: str, labelled: Sequence[Doc]) -> Row:
    deps, tags = (count_tags(labelled, attribute) for attribute in ("dep_", "pos_"))
    cells = {slot: f"{entropy(deps[slot]):.2f} / {entropy(tags[slot]):.2f}" for slot in SLOTS}
    return {"Language": lang, **cells}


def _bio_row(lang: str, labelled: Sequence[Doc]) -> Row:
    labels = unfit = tuples = cut = 0
    for doc in labelled:
        words = DocWords(doc, 0)
        records = [triple.record for triple in read_triples(doc)]
        targets = make_targets(words.passage(0, len(words.words)), records)
        labels += len(targets)
        unfit += sum(not all(target.anchors) for target in targets)
        for draft in nary_tuples(targets):
            tuples += 1
            cut += any(max(s) - min(s) >= len(s) for s in (*draft.slots, *draft.arguments))
    return {
        "Language": lang,
        "Labels": labels,
        "With an empty or implied slot, %": percent(unfit / labels),
        "N-ary tuples": tuples,
        "With a slot cut, %": percent(cut / tuples),
    }
