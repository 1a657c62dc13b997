"""The tables and plots of `milie evaluate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import spacy
import srsly
from spacy.training import Example

from ..pipelines import PARSERS, installed_parser, load_parser
from ..pipes.scoring import score_triples
from ..training.convert import is_held_out, labelled_docs
from ..training.labels import Labelled, read_labels
from ..triples import read_triples
from . import assets, carb, lexical
from .benchmarks import LANGUAGES, benchie_gold, run_benchie, run_tuples, score_benchie
from .calibration import Bin, calibration_error, reliability
from .false_facts import count_faults
from .plots import draw_curves
from .pronouns import count_resolved
from .scores import Score
from .shared_model import SharedModel
from .tables import Row, percent, save_tables, score_cells

_LANGUAGES = (*PARSERS, "ar")


class _Run:
    def __init__(self, data: Path, split: str, shared: SharedModel) -> None:
        self.data, self.split = data, split
        self.curves: dict[str, list[Score]] = {}
        self.bins: dict[str, list[Bin]] = {}
        self._shared = shared

    def benchie_rows(self) -> Iterator[Row]:
        threshold = self._shared.pipe.settings.threshold
        for lang in LANGUAGES:
            gold = benchie_gold(self.data, lang, self.split)
            for parser, nlp in self._shared.pipelines(lang, threshold=0.0):
                judged = run_benchie(nlp, gold)
                kept = [found for found in judged if found.confidence >= threshold]
                bins = reliability(gold, kept)
                row = _row(f"BenchIE {lang}", parser, score_benchie(gold, kept))
                yield row | {"ECE": percent(calibration_error(bins))}
                steps = ([f for f in judged if f.confidence >= step / 20] for step in range(20))
                self.curves.setdefault(
                    lang, [score_benchie(gold, s) for s in steps if len(s) >= 20]
                )
                self.bins.setdefault(lang, bins)

    def nary_rows(self) -> Iterator[Row]:
        gold = carb.read_gold(self.data / assets.CARB.format(split=self.split))
        for parser, nlp in self._shared.pipelines("en", form="nary"):
            yield _row("CaRB", parser, carb.score(gold, run_tuples(nlp, gold)))
        for lang, files in assets.RE_OIE.items() if self.split == "test" else ():
            for parser, nlp in self._shared.pipelines(lang, form="nary"):
                for file in files:
                    gold = lexical.read_gold(self.data / file)
                    yield _row(Path(file).stem, parser, lexical.score(gold, run_tuples(nlp, gold)))

    def held_out_rows(self, sentences: Sequence[Labelled]) -> Iterator[Row]:
        everything: list[Example] = []
        for lang in _LANGUAGES:
            chosen = [sentence for sentence in sentences if sentence.lang == lang]
            nlp = self._shared.pipeline(lang)
            references = labelled_docs(spacy.blank(lang), chosen)
            examples = list(map(Example, nlp.pipe(s.text for s in chosen), references))
            everything += examples
            yield _label_row(lang, examples)
        yield _label_row("all", everything)

    def false_fact_rows(self, sentences: Sequence[Labelled]) -> Iterator[Row]:
        for lang in _LANGUAGES:
            chosen = [sentence for sentence in sentences if sentence.lang == lang]
            for parser, nlp in self._shared.pipelines(lang):
                counts = Counter(statements=0, leaked=0, negated=0, lost=0)
                for sentence, doc in zip(chosen, nlp.pipe(s.text for s in chosen), strict=True):
                    counts.update(
                        count_faults(sentence.records, [t.record for t in read_triples(doc)])
                    )
                yield {"Language": lang, "Parser": parser, "Sentences": len(chosen), **counts}


def write_report(project: Path, output: Path, split: str, **settings: Path | None) -> str:
    """Save `SPLIT.md`, `SPLIT.json` and `SPLIT.png`, and return the Markdown."""
    data = assets.verified_assets(project)
    run = _Run(data, split, SharedModel.from_weights(**settings))
    share = srsly.read_yaml(project / "project.yml")["vars"]["dev_share"]
    # Not the sentences that we wrote: they resemble each other more than real text does.
    labels = read_labels(
        (project / f"assets/labels/{lang}.jsonl" for lang in _LANGUAGES), sources=data
    )
    tables = {
        "BenchIE": list(run.benchie_rows()),
        "CaRB and lexical match, n-ary": list(run.nary_rows()),
        "Held-out labels": list(run.held_out_rows([s for s in labels if is_held_out(s, share)])),
        "False facts": list(
            run.false_fact_rows(read_labels([project / f"assets/checks/{split}.jsonl"]))
        ),
    }
    if installed_parser("en"):
        pronouns = srsly.read_jsonl(project / f"assets/pronouns/{split}.jsonl")
        tables["Pronouns"] = [count_resolved(load_parser("en", entities=True), data, pronouns)]
    text = save_tables(tables, output / f"{split}.md")
    draw_curves(run.curves, run.bins, output / f"{split}.png")
    return text


def _row(benchmark: str, parser: str, score: Score) -> Row:
    return {"Benchmark": benchmark, "Parser": parser, **score_cells(score)}


def _label_row(language: str, examples: Sequence[Example]) -> Row:
    scores = score_triples(examples)
    percents = {name.removeprefix("triples_"): percent(value) for name, value in scores.items()}
    return {"Language": language, "Sentences": len(examples), **percents}
