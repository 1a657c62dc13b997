"""Score trained pipelines side by side on dev, with bootstrap intervals."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import spacy

from ..pipelines import milie_pipe
from . import assets, benchie, carb
from .benchmarks import LANGUAGES, Judged, benchie_gold, by_sentence, run_benchie, run_tuples
from .shared_model import SharedModel
from .tables import Row, percent, save_tables

_THRESHOLDS = np.arange(1, 19) / 20
_RESAMPLES = 2000


def resampled_f1(counts: np.ndarray) -> np.ndarray:
    """The F1 of the sentences' (right, wrong, facts), and then of each resample of them.

    The seed is fixed, so two systems get the same resamples, and their difference is paired.
    """
    draws = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    right, wrong, facts = np.vstack([counts.sum(axis=0), counts[draws].sum(axis=1)]).T
    return 200 * right / np.maximum(right + wrong + facts, 1)


def with_interval(values: np.ndarray, sign: str = "") -> str:
    """The first value, and the central 95% of the others."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{sign}.1f} ({low:{sign}.1f}, {high:{sign}.1f})"


def f1_at(
    gold: Mapping[int, benchie.Sentence], judged: Sequence[Judged], threshold: float = 0.0
) -> np.ndarray:
    kept = by_sentence(found for found in judged if found.confidence >= threshold)
    return resampled_f1(np.array(benchie.count(gold, kept)))


def write_comparison(project: Path, folders: Sequence[Path], output: Path) -> str:
    """`folders` are outputs of `spacy train`. Later rows are differences from the first."""
    rows = list(_rows(assets.verified_assets(project), folders))
    return save_tables({"F1 on dev, with 95% intervals": rows}, output)


def _rows(data: Path, folders: Sequence[Path]) -> Iterator[Row]:
    gold = {lang: benchie_gold(data, lang, "dev") for lang in LANGUAGES}
    tuples = carb.read_gold(data / assets.CARB.format(split="dev"))
    first: dict[str, np.ndarray] = {}
    for folder in folders:
        trained = spacy.load(folder / "model-last")
        shared = SharedModel(milie_pipe(trained))
        parse = trained.config["corpora"]["train"].get("show_parse", True)
        usual = shared.pipe.decoder.binarise
        variants = {folder.name: usual}
        if not first:
            variants[f"{folder.name}, {'without' if usual else 'with'} binarising"] = not usual
        for name, binarise in variants.items():
            settings = {"parse": parse, "threshold": _THRESHOLDS[0], "binarise": binarise}
            judged = {
                lang: run_benchie(shared.pipeline(lang, **settings), gold[lang]) for lang in gold
            }
            # These models are not calibrated, so each gets its best threshold on English.
            threshold = max(_THRESHOLDS, key=lambda t: f1_at(gold["en"], judged["en"], t)[0])
            scores = {lang: f1_at(gold[lang], judged[lang], threshold) for lang in gold}
            row: Row = {"Model": name, "Threshold": float(threshold)}
            for lang, score in scores.items():
                row[f"BenchIE {lang}"] = (
                    with_interval(score - first[lang], "+") if first else with_interval(score)
                )
            row["CaRB"] = ""
            if binarise == usual:
                nlp = shared.pipeline("en", form="nary", **settings)
                row["CaRB"] = percent(carb.score(tuples, run_tuples(nlp, tuples)).f1)
            first = first or scores
            yield row
