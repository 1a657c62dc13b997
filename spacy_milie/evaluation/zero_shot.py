"""The tables of the `deepex` pipe: each mend on dev, and DeepEx's benchmarks for both pipes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..pipelines import add_extractor, load_parser
from ..pipes.deepex.pipe import MENDS, find_pairs
from . import assets, carb, lexical
from .benchmarks import LANGUAGES, benchie_gold, run_benchie, run_tuples, score_benchie
from .comparison import f1_at
from .shared_model import SharedModel
from .tables import Row, percent, save_tables, score_cells

_VARIANTS = {
    "plain": [],
    "phrases": ["phrases"],
    "tree": ["tree"],
    "tree, nouns": ["tree", "nouns"],
    "tree, outside": ["tree", "outside"],
    "all but outside": ["phrases", "tree", "nouns"],
    "all but nouns": ["phrases", "tree", "outside"],
    "all four": list(MENDS),
}


def write_zero_shot(project: Path, output: Path, split: str) -> str:
    data = assets.verified_assets(project)
    tables = {f"deepex on BenchIE ({split})": list(_benchie_rows(data, split))}
    if split == "dev":
        tables["Mends, BenchIE en (dev)"] = list(_mend_rows(data))
    else:
        tables["Lexical match, F1 / AUC"] = list(_lexical_rows(data))
    return save_tables(tables, output / f"deepex-{split}.md")


def _deepex(lang: str, **settings: Any) -> Language:
    return add_extractor(load_parser(lang), "deepex", **settings)


def _benchie_rows(data: Path, split: str) -> Iterator[Row]:
    for lang in LANGUAGES:
        gold = benchie_gold(data, lang, split)
        score = score_benchie(gold, run_benchie(_deepex(lang), gold))
        yield {"Language": lang, **score_cells(score)}


def _mend_rows(data: Path) -> Iterator[Row]:
    gold = benchie_gold(data, "en", "dev")
    docs = list(load_parser("en").pipe(sentence.text for sentence in gold.values()))
    for name, mends in _VARIANTS.items():
        judged = run_benchie(_deepex("en", mends=mends, threshold=0.0), gold)
        pairs = sum(len(list(find_pairs(s, None, mends))) for doc in docs for s in doc.sents)
        yield {
            "Mends": name,
            "Pairs a sentence": round(pairs / len(docs), 1),
            "F1 at its best threshold": round(
                max(f1_at(gold, judged, t / 20)[0] for t in range(20)), 1
            ),
        }


def _lexical_rows(data: Path) -> Iterator[Row]:
    shared = SharedModel.from_weights()
    for name, (file, top) in assets.DEEPEX_SETS.items():
        gold = carb.read_gold(data / file)
        pipelines = {
            "deepex": _deepex("en", threshold=0.0, max_triples=top),
            "milie": shared.pipeline("en", form="nary", threshold=0.0, max_triples=top),
        }
        row: Row = {"Benchmark": name, "Top": top}
        for extractor, nlp in pipelines.items():
            # The parser may cut a benchmark's sentence in two.
            found = {
                sentence: sorted(tuples, key=lambda found: -found.confidence)[:top]
                for sentence, tuples in run_tuples(nlp, gold).items()
            }
            score = lexical.score(gold, found)
            row[extractor] = f"{percent(score.f1)} / {percent(score.auc)}"
        yield row
