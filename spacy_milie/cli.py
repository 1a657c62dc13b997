"""The `milie` command. Each command imports what it needs, so that `--help` is quick."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Weights = Annotated[Path | None, Option(help="A folder of trained weights.")]
BaseModel = Annotated[Path | None, Option(help="A folder that holds the base encoder.")]
Project = Annotated[Path | None, Option(help="The spaCy project whose assets are downloaded.")]


@app.command()
def extract(
    text: Annotated[str, Argument(help="The text, or - for standard input.")],
    lang: Annotated[str, Option(help="The text's language.")] = "en",
    model: Annotated[
        str | None, Option(help="A spaCy pipeline, in place of the language's parser.")
    ] = None,
    form: Annotated[str | None, Option(help="binary or nary.")] = None,
    claims: Annotated[
        bool, Option(help="Also print what is reported, denied or conditional.")
    ] = False,
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Print the triples of a text."""
    import spacy

    from .pipelines import add_milie, installed_parser, load_parser
    from .triples import read_triples

    nlp = spacy.load(model) if model else load_parser(lang)
    typer.echo(f"Reading with {model or installed_parser(lang) or 'no parser'}", err=True)
    add_milie(nlp, form=form, weights=weights, base_model=base_model)
    doc = nlp(sys.stdin.buffer.read().decode("utf-8-sig") if text == "-" else text)
    for triple in read_triples(doc) if claims else doc._.triples:
        typer.echo(repr(triple))


@app.command()
def convert(
    labels: Annotated[list[Path], Argument(help="JSONL label files, or folders of them.")],
    output: Annotated[Path, Option("--output", "-o", help="The corpus folder.")],
    lang: Annotated[str, Option(help="The language of lines that name none.")] = "en",
    dev_share: Annotated[float, Option(min=0, max=1, help="The share to hold out.")] = 0.0,
    project: Project = None,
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
def export(
    pipeline: Annotated[Path, Argument(help="A pipeline that `spacy train` saved.")],
    output: Annotated[Path, Argument(help="The folder for the weights.")],
    project: Annotated[
        Path | None, Option(help="Calibrate on this project's BenchIE dev split.")
    ] = None,
    base_model: BaseModel = None,
) -> None:
    """Write a trained pipe as a small weights file."""
    import spacy

    from .evaluation.assets import verified_assets
    from .evaluation.calibration import calibrate_pipe
    from .models.weights import export_weights
    from .pipelines import milie_pipe

    pipe = milie_pipe(spacy.load(pipeline))
    if project:
        calibrate_pipe(pipe, verified_assets(project))
    export_weights(pipe.model, output, base_model)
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
    output: Annotated[Path, Argument(help="The folder for the tables and plots.")],
    project: Annotated[
        Path, Option(help="The spaCy project whose assets are downloaded.")
    ] = Path(),
    split: Annotated[str, Option(help="dev or test.")] = "dev",
    weights: Weights = None,
    base_model: BaseModel = None,
) -> None:
    """Print and save the benchmark table."""
    from .evaluation.report import write_report

    if split not in ("dev", "test"):
        raise ValueError(f"split must be dev or test, not {split!r}.")
    typer.echo(write_report(project, output, split, weights=weights, base_model=base_model))


def main() -> None:
    try:
        app()
    except (OSError, ValueError, ImportError) as error:
        typer.echo(f"milie: {error}", err=True)
        sys.exit(1)
