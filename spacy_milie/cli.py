"""The `milie` command. Each command imports what it needs, so that `--help` is quick."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

_log = logging.getLogger("spacy_milie")

Lang = Annotated[str, Option(help="The text's language.")]
Model = Annotated[str | None, Option(help="A spaCy pipeline, in place of the language's parser.")]
Weights = Annotated[Path | None, Option(help="A folder of trained weights.")]
BaseModel = Annotated[Path | None, Option(help="A folder that holds the base encoder.")]
Project = Annotated[Path, Option(help="The spaCy project whose assets are downloaded.")]
HeldOut = Annotated[Path, Option(help="The held-out part of a corpus.")]
Metrics = Annotated[Path, Argument(help="The folder for the tables and plots.")]


@app.command()
def extract(
    sources: Annotated[list[str], Argument(help="Texts, files, folders, or - for standard input.")],
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .csv, .tsv, .jsonl, .parquet, .graphml, .ttl, .html or .spacy file.",
        ),
    ] = None,
    format: Annotated[str | None, Option(help="The output's format, if not its extension.")] = None,
    claims: Annotated[
        bool, Option("--claims", help="Add what is reported, denied or conditional.")
    ] = False,
    lang: Lang = "en",
    model: Model = None,
    extractor: Annotated[str, Option(help="milie or deepex.")] = "milie",
    form: Annotated[str | None, Option(help="binary or nary.")] = None,
    threshold: Annotated[float | None, Option(help="The least confidence.")] = None,
    input_format: Annotated[
        str | None, Option(help="txt, md, jsonl, csv, tsv, parquet or spacy.")
    ] = None,
    text_key: Annotated[
        str | None, Option(help="The field of the text.", show_default="text")
    ] = None,
    id_key: Annotated[str | None, Option(help="The field of the id.", show_default="id")] = None,
    encoding: Annotated[str, Option(help="Of files with no byte order mark.")] = "utf-8",
    jobs: Annotated[int, Option(help="The number of processes or Ray actors.")] = 1,
    engine: Annotated[str, Option(help="local or ray.")] = "local",
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Extract triples into a table, a graph or a page. Exits with 3 if it passed over a record."""
    options = dict(locals())
    from .jobs.runs import extract

    to_terminal = output is None and sys.stdout.isatty()
    summary = extract(**options, progress=sys.stderr.isatty() and not to_terminal)
    _log.info("Documents: %d. Triples: %d.", summary.documents, summary.rows)
    if summary.faults:
        _log.error("Records that could not be read: %d.", len(summary.faults))
        raise typer.Exit(3)


@app.command()
def explain(
    text: Annotated[str, Argument(help="A sentence or a few.")],
    lang: Lang = "en",
    model: Model = None,
    pathways: Annotated[
        str | None, Option(help="dynamic, or some of spo,sop,pso,pos,osp,ops.")
    ] = None,
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Show each pathway's tree of steps, and the votes."""
    import spacy

    from .pipelines import add_milie, load_parser, milie_pipe
    from .pipes.explanation import explain

    nlp = spacy.load(model) if model else load_parser(lang)
    chosen = pathways if pathways in (None, "dynamic") else str(pathways).split(",")
    add_milie(nlp, pathways=chosen, weights=weights, base_model=base_model)
    typer.echo(explain(milie_pipe(nlp), nlp(text, disable=["milie"])))


@app.command()
def convert(
    labels: Annotated[list[Path], Argument(help="JSONL label files, or folders of them.")],
    output: Annotated[Path, Option("--output", "-o", help="The corpus folder.")],
    lang: Annotated[str, Option(help="The language of lines that name none.")] = "en",
    dev_share: Annotated[float, Option(min=0, max=1, help="The share to hold out.")] = 0.0,
    project: Annotated[Path | None, Option(help="The spaCy project that has the sources.")] = None,
) -> None:
    """Turn label files into a corpus for `spacy train`."""
    from .evaluation.assets import verified_assets
    from .evaluation.overlap import BenchmarkSentences
    from .training.convert import write_corpus
    from .training.labels import read_labels

    data = verified_assets(project) if project else None
    sentences = read_labels(labels, lang=lang, sources=data)
    if data:
        benchmarks = BenchmarkSentences(data)
        kept = [sentence for sentence in sentences if sentence.text not in benchmarks]
        typer.echo(f"Left out {len(sentences) - len(kept)} sentences that a benchmark has")
        sentences = kept
    for line in write_corpus(sentences, output, dev_share):
        typer.echo(line)


@app.command()
def calibrate(
    pipeline: Annotated[Path, Argument(help="A pipeline that `spacy train` saved.")],
    output: Annotated[Path, Argument(help="The folder for the calibrated pipeline.")],
    project: Project = Path(),
    corpus: HeldOut = Path("corpus/main/dev"),
) -> None:
    """Fit the confidence on BenchIE's dev split, and the dynamic pathway on held-out labels."""
    import spacy

    from .evaluation.assets import verified_assets
    from .evaluation.calibration import calibrate_pipe
    from .evaluation.chooser import fit_chooser
    from .pipelines import milie_pipe
    from .training.corpus import read_docs

    nlp = spacy.load(pipeline)
    calibrate_pipe(milie_pipe(nlp), verified_assets(project))
    fit_chooser(milie_pipe(nlp), list(read_docs(corpus, nlp.vocab)))
    nlp.to_disk(output)


@app.command()
def export(
    pipeline: Annotated[Path, Argument(help="A trained pipeline.")],
    output: Annotated[Path, Argument(help="The folder for the weights.")],
    base_model: BaseModel = None,
) -> None:
    """Write a trained pipe as a small weights file."""
    import spacy

    from .models.weights import export_weights
    from .pipelines import milie_pipe

    export_weights(milie_pipe(spacy.load(pipeline)).model, output, base_model)
    typer.echo(f"Wrote the weights to {output}")


@app.command()
def assemble(
    output: Annotated[Path, Argument(help="The folder for the pipeline.")],
    lang: Annotated[
        str, Option(help="The language, whose parser is included if installed.")
    ] = "en",
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Save a whole pipeline that needs no download, ready for `spacy package`."""
    from .pipelines import add_milie, load_parser

    nlp = add_milie(load_parser(lang), weights=weights, base_model=base_model)
    nlp.meta |= {"name": "milie", "description": "Open information extraction with spacy-milie."}
    # The scores and the rest describe the parser's own package.
    for field in ("performance", "author", "email", "url"):
        nlp.meta.pop(field, None)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output)


@app.command()
def evaluate(
    output: Metrics,
    project: Project = Path(),
    split: Annotated[Literal["dev", "test"], Option(help="The benchmarks' split.")] = "dev",
    extractor: Annotated[Literal["milie", "deepex"], Option(help="The pipe.")] = "milie",
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Print and save the benchmark tables."""
    from .evaluation.report import write_report
    from .evaluation.zero_shot import write_zero_shot

    if extractor == "deepex":
        typer.echo(write_zero_shot(project, output, split))
    else:
        typer.echo(write_report(project, output, split, weights=weights, base_model=base_model))


@app.command()
def analyze(
    output: Metrics,
    project: Project = Path(),
    corpus: HeldOut = Path("corpus/main/dev"),
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Print and save the paper's analyses, on dev."""
    from .evaluation.analyses import write_analyses

    typer.echo(write_analyses(project, corpus, output, weights=weights, base_model=base_model))


@app.command()
def compare(
    output: Annotated[Path, Argument(help="The Markdown file for the table.")],
    runs: Annotated[list[Path], Argument(help="Output folders of `spacy train`.")],
    project: Project = Path(),
) -> None:
    """Score training runs on dev, each against the first, with bootstrap intervals."""
    from .evaluation.comparison import write_comparison

    typer.echo(write_comparison(project, runs, output))


def main() -> None:
    _log.addHandler(logging.StreamHandler())
    _log.setLevel(logging.INFO)
    _log.propagate = False
    try:
        app()
    except (OSError, ValueError, ImportError) as error:
        typer.echo(f"milie: {error}", err=True)
        sys.exit(1)
