"""Time the pipe against its yardsticks, in one run, on XQuAD's English paragraphs.

The peers are timed if they are installed: pip install textacy triplet-extract
"""

import json
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

import spacy
import torch
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from transformers import AutoModel, AutoTokenizer
from wasabi import MarkdownRenderer

from spacy_milie.models.hardware import has_fast_bfloat16
from spacy_milie.training.corpus import create_batcher, create_parsed_corpus
from spacy_milie.training.optimizer import FusedAdamW

XQUAD = Path("assets/public/xquad/xquad.en.json")
CORPUS = Path("corpus/main/dev")
BERT = "google-bert/bert-base-multilingual-cased"
PARSER = "en_core_web_sm"

Row = tuple[str, str, str]  # what is measured, the ratio, the times behind it


def read_paragraphs() -> list[str]:
    articles = json.loads(XQUAD.read_bytes())["data"]
    return [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]


def with_milie() -> Language:
    nlp = spacy.load(PARSER)
    nlp.add_pipe("milie").load()
    return nlp


def use(docs: Iterable[Doc]) -> None:
    """Users read the triples, so the getter and the slots' text are timed too."""
    for doc in docs:
        for triple in doc._.triples:
            _ = triple.subject.text, triple.predicate.text, triple.object.text


def seconds(*jobs: Callable[[], object], rounds: int = 3) -> list[float]:
    """The least time of each job. They take turns, so that a busy spell hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds):
        for job, record in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            record.append(time.perf_counter() - start)
    return [min(record) for record in times]


def row(name: str, first: float, second: float, count: float) -> Row:
    return (
        name,
        f"{first / second:.2f}×",
        f"{first / count * 1e3:.2f} / {second / count * 1e3:.2f} ms",
    )


def bert_pass(sentences: list[str]) -> Callable[[], object]:
    """The forward pass alone: tokenising and sorting are done before the clock starts."""
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    dtype = torch.bfloat16 if has_fast_bfloat16(torch.device("cpu")) else torch.float32
    model = AutoModel.from_pretrained(BERT, dtype=dtype).eval()
    ordered = sorted(sentences, key=lambda sentence: len(tokenizer.tokenize(sentence)))
    batches = [
        tokenizer(batch, padding=True, return_tensors="pt") for batch in minibatch(ordered, 32)
    ]
    return torch.inference_mode()(lambda: [model(**batch).pooler_output for batch in batches])


class Benchmark:
    def __init__(self, paragraphs: int) -> None:
        self.texts = read_paragraphs()[:paragraphs]
        self.parser, self.nlp = spacy.load(PARSER), with_milie()
        self.pipe = self.nlp.get_pipe("milie")
        self.docs = list(self.nlp.pipe(self.texts))
        self.sentences = [sentence.text for doc in self.docs for sentence in doc.sents]

    def bert(self) -> Iterator[Row]:
        times = seconds(bert_pass(self.sentences), lambda: use(self.pipe.pipe(self.docs)))
        yield row("One BERT pass / the pipe alone", *times, len(self.sentences))

    def pipeline(self) -> Iterator[Row]:
        times = seconds(
            lambda: use(self.nlp.pipe(self.texts)), lambda: list(self.parser.pipe(self.texts))
        )
        yield row("Parser and pipe / parser", *times, len(self.sentences))

    def peers(self) -> Iterator[Row]:
        texts, count = self.texts[::4], sum(len(list(doc.sents)) for doc in self.docs[::4])
        (ours,) = seconds(lambda: use(self.nlp.pipe(texts)))
        if find_spec("triplet_extract"):
            from triplet_extract import extract

            extract(self.sentences[0])
            (theirs,) = seconds(lambda: [extract(text) for text in texts], rounds=1)
            yield row("triplet-extract / parser and pipe", theirs, ours, count)
        if find_spec("textacy"):
            from textacy.extract import subject_verb_object_triples as extract

            (theirs,) = seconds(lambda: [list(extract(doc)) for doc in self.parser.pipe(texts)])
            yield row("Parser and textacy / parser and pipe", theirs, ours, count)

    def call(self) -> Iterator[Row]:
        some = self.sentences[:100]
        times = seconds(lambda: use(map(self.nlp, some)), lambda: list(map(self.parser, some)))
        yield row("One `nlp(sentence)` call / the parser's", *times, len(some))

    def start(self) -> Iterator[Row]:
        # transformers imports its model code only when it is named.
        base = f"import spacy, transformers.models.bert.modeling_bert; nlp = spacy.load({PARSER!r})"
        ours = f"{base}; nlp.add_pipe('milie'); nlp('Bees make wax.')._.triples[0]"
        times = seconds(*(lambda code=code: python("-c", code) for code in (ours, base)))
        yield row("Start to first triple / imports and parser", *times, 1)

    def document(self) -> Iterator[Row]:
        copies = -(-1_000_000 // sum(len(doc.text) for doc in self.docs))
        joined = Doc.from_docs(self.docs * copies, exclude=["tensor", "user_data"])
        times = seconds(lambda: use([self.pipe(joined)]), rounds=1)[0] / copies
        (short,) = seconds(lambda: use(self.pipe.pipe(self.docs)))
        yield row(
            "1,000,000 characters in one document / in paragraphs",
            times,
            short,
            len(self.sentences),
        )

    def cores(self) -> Iterator[Row]:
        texts, threads = self.texts * 2, torch.get_num_threads()
        torch.set_num_threads(1)
        times = seconds(
            *(lambda n=n: use(self.nlp.pipe(texts, n_process=n, batch_size=30)) for n in (1, 2)),
            rounds=2,
        )
        torch.set_num_threads(threads)
        yield row("One core / `n_process=2`", *times, 2 * len(self.sentences))

    def training(self) -> Iterator[Row]:
        nlp = spacy.blank("xx")
        nlp.add_pipe("milie")
        examples: list[Example] = list(create_parsed_corpus(CORPUS)(nlp))
        optimizer = FusedAdamW(1e-4, 0.0)
        batches = list(create_batcher(24)(examples))
        (taken,) = seconds(
            lambda: [nlp.update(batch, sgd=optimizer) for batch in batches], rounds=1
        )
        yield "Training", "", f"{len(examples) / taken:.0f} sentences a second"


def python(*arguments: str) -> str:
    return subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, text=True
    ).stdout


def stream(count: int) -> None:
    """Print the peak memory after half of a stream and at its end. Needs a fresh process."""
    nlp = with_milie()
    sentences = [sentence for text in read_paragraphs() for sentence in text.split(". ")]
    docs = nlp.pipe(islice(cycle(sentences), count))
    for _ in range(2):
        use(islice(docs, count // 2))
        print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, flush=True)


def main(output: Path, paragraphs: int = 240, streamed: int = 100_000, only: str = "") -> None:
    """`only` takes parts, such as bert,call. `streamed` is the memory test's length."""
    parts = (
        only.split(",")
        if only
        else [
            "memory",
            "bert",
            "pipeline",
            "peers",
            "call",
            "start",
            "document",
            "cores",
            "training",
        ]
    )
    rows: list[Row] = []
    if "memory" in parts:
        parts.remove("memory")
        code = f"import runpy; runpy.run_path({__file__!r})['stream']({streamed})"
        peaks = " / ".join(python("-c", code).split())
        rows.append((f"Peak memory over {streamed:,} sentences, halfway / end", "", f"{peaks} MB"))
    benchmark = Benchmark(paragraphs)
    for part in parts:
        for measured in getattr(benchmark, part)():
            print(*measured, file=sys.stderr)
            rows.append(measured)
    page = MarkdownRenderer()
    precision = "bfloat16" if has_fast_bfloat16(torch.device("cpu")) else "float32"
    page.add(f"{platform.machine()}, {torch.get_num_threads()} threads, {precision}")
    page.add(page.table(rows, ["Measure", "Ratio", "Times, per sentence"]))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page.text + "\n", encoding="utf8")
    print(page.text)


if __name__ == "__main__":
    typer.run(main)
