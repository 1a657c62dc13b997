"""The tables and plots of `milie evaluate`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Example
from wasabi import MarkdownRenderer

from ..pipelines import PARSERS, add_milie, installed_parser, load_parser, milie_pipe
from ..pipes.scoring import score_triples
from ..training.convert import is_held_out, labelled_docs
from ..training.labels import Labelled, read_labels
from ..triples import read_triples
from . import assets, carb, lexical
from .benchmarks import benchie_gold, run_benchie, run_tuples, score_benchie
from .calibration import Bin, calibration_error, reliability
from .false_facts import count_faults
from .plots import draw_curves
from .scores import Score

Row = dict[str, Any]
_LANGUAGES = (*PARSERS, "ar")


class _Run:
    """Pipelines for every language round one loaded model."""

    def __init__(self, data: Path, split: str, settings: dict[str, Path | None]) -> None:
        self.data, self.split = data, split
        self.curves: dict[str, list[Score]] = {}
        self.bins: dict[str, list[Bin]] = {}
        self._pipe = milie_pipe(add_milie(spacy.blank("xx"), **settings))
        self._pipe.load()

    def pipelines(self, lang: str, **settings: Any) -> Iterator[tuple[str, Language]]:
        """With the language's parser if it is installed, and then with none."""
        parser = installed_parser(lang)
        for name in [parser, None] if parser else [None]:
            nlp = add_milie(load_parser(lang) if name else spacy.blank(lang))
            pipe = milie_pipe(nlp)
            pipe.model, pipe.settings = self._pipe.model, replace(self._pipe.settings, **settings)
            yield name or "none", nlp

    def benchie_rows(self) -> Iterator[Row]:
        threshold = self._pipe.settings.threshold
        for lang in ("en", "de", "zh"):
            gold = benchie_gold(self.data, lang, self.split)
            for parser, nlp in self.pipelines(lang, threshold=0.0):
                judged = run_benchie(nlp, gold)
                kept = [found for found in judged if found.confidence >= threshold]
                bins = reliability(gold, kept)
                row = _row(f"BenchIE {lang}", parser, score_benchie(gold, kept))
                yield row | {"ECE": _percent(calibration_error(bins))}
                steps = ([f for f in judged if f.confidence >= step / 20] for step in range(20))
                self.curves.setdefault(
                    lang, [score_benchie(gold, s) for s in steps if len(s) >= 20]
                )
                self.bins.setdefault(lang, bins)

    def nary_rows(self) -> Iterator[Row]:
        gold = carb.read_gold(self.data / assets.CARB.format(split=self.split))
        for parser, nlp in self.pipelines("en", form="nary"):
            yield _row("CaRB", parser, carb.score(gold, run_tuples(nlp, gold)))
        for lang, files in assets.RE_OIE.items() if self.split == "test" else ():
            for parser, nlp in self.pipelines(lang, form="nary"):
                for file in files:
                    gold = lexical.read_gold(self.data / file)
                    yield _row(Path(file).stem, parser, lexical.score(gold, run_tuples(nlp, gold)))

    def held_out_rows(self, sentences: Sequence[Labelled]) -> Iterator[Row]:
        everything: list[Example] = []
        for lang in _LANGUAGES:
            chosen = [sentence for sentence in sentences if sentence.lang == lang]
            _, nlp = next(self.pipelines(lang))
            references = labelled_docs(spacy.blank(lang), chosen)
            examples = list(map(Example, nlp.pipe(s.text for s in chosen), references))
            everything += examples
            yield _label_row(lang, examples)
        yield _label_row("all", everything)

    def false_fact_rows(self, sentences: Sequence[Labelled]) -> Iterator[Row]:
        for lang in _LANGUAGES:
            chosen = [sentence for sentence in sentences if sentence.lang == lang]
            for parser, nlp in self.pipelines(lang):
                counts = Counter(statements=0, leaked=0, negated=0, lost=0)
                for sentence, doc in zip(chosen, nlp.pipe(s.text for s in chosen), strict=True):
                    counts.update(
                        count_faults(sentence.records, [t.record for t in read_triples(doc)])
                    )
                yield {"Language": lang, "Parser": parser, "Sentences": len(chosen), **counts}


def write_report(project: Path, output: Path, split: str, **settings: Path | None) -> str:
    """Save `SPLIT.md`, `SPLIT.json` and `SPLIT.png`, and return the Markdown."""
    data = assets.verified_assets(project)
    run = _Run(data, split, settings)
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
    page = MarkdownRenderer()
    for title, rows in tables.items():
        page.add(page.title(2, f"{title} ({split})"))
        page.add(
            page.table([[str(value) for value in row.values()] for row in rows], list(rows[0]))
        )
    output.mkdir(parents=True, exist_ok=True)
    srsly.write_json(output / f"{split}.json", tables)
    (output / f"{split}.md").write_text(page.text + "\n", encoding="utf8")
    draw_curves(run.curves, run.bins, output / f"{split}.png")
    return page.text


def _row(benchmark: str, parser: str, score: Score) -> Row:
    values = {"P": score.precision, "R": score.recall, "F1": score.f1, "AUC": score.auc}
    known = {name: _percent(value) for name, value in values.items() if value is not None}
    return {"Benchmark": benchmark, "Parser": parser, **known}


def _label_row(language: str, examples: Sequence[Example]) -> Row:
    scores = score_triples(examples)
    percents = {name.removeprefix("triples_"): _percent(value) for name, value in scores.items()}
    return {"Language": language, "Sentences": len(examples), **percents}


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * float(share), 1)
