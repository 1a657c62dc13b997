"""Time the pipe against its yardsticks, in one run, on XQuAD's English paragraphs.

The peers are timed if they are installed: pip install textacy triplet-extract
"""

import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from unittest import mock

import spacy
import torch
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from timing import PARSER, Row, figure, read_paragraphs, report, row, seconds, use
from transformers import AutoModel, AutoTokenizer

from spacy_milie.models.hardware import has_fast_bfloat16
from spacy_milie.models.paper import scorer as paper_scorer
from spacy_milie.models.pretrained import load_pretrained
from spacy_milie.training.corpus import create_batcher, create_parsed_corpus
from spacy_milie.training.optimizer import FusedAdamW

CORPUS = Path("corpus/main/dev")
PAPER = Path("training/paper/model-last")
BERT = "google-bert/bert-base-multilingual-cased"
PARTS = "memory,bert,pipeline,peers,call,start,document,cores,paper,deepex,training"


def with_milie() -> Language:
    nlp = spacy.load(PARSER)
    nlp.add_pipe("milie").load()
    return nlp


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
    def __init__(self, paragraphs: int, streamed: int) -> None:
        self.texts, self.streamed = read_paragraphs()[:paragraphs], streamed
        self.parser, self.nlp = spacy.load(PARSER), with_milie()
        self.pipe = self.nlp.get_pipe("milie")

    @cached_property
    def docs(self) -> list[Doc]:
        return list(self.nlp.pipe(self.texts))

    @cached_property
    def sentences(self) -> list[str]:
        return [sentence.text for doc in self.docs for sentence in doc.sents]

    def memory(self) -> Iterator[Row]:
        code = f"import speed; speed.stream({self.streamed})"
        peaks = python("-c", f"import sys; sys.path.append({sys.path[0]!r}); {code}").split()
        name = f"Peak memory over {self.streamed:,} sentences, by quarters"
        yield figure(name, f"{' / '.join(peaks)} MB")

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
        # Tearing the interpreter down comes after the first triple.
        codes = (f"{code}; import os; os._exit(0)" for code in (ours, base))
        times = seconds(*(lambda code=code: python("-c", code) for code in codes))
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

    def paper(self) -> Iterator[Row]:
        """The published backbone is untrained here, so it encodes the small model's states."""
        if not PAPER.is_dir():
            return
        docs = self.docs[::12]
        count = sum(len(list(doc.sents)) for doc in docs)
        small = spacy.load(PAPER).get_pipe("milie")
        use(small.pipe(docs[:1]))
        with mock.patch.object(paper_scorer, "tag_states", wraps=paper_scorer.tag_states) as calls:
            (taken,) = seconds(lambda: use(small.pipe(docs)), rounds=1)
        steps = [call.args[2] for call in calls.call_args_list]
        (fast,) = seconds(lambda: use(self.pipe.pipe(docs)))
        yield row("The paper's architecture, small / the pipe", taken, fast, count)

        config = spacy.util.load_config("configs/paper.cfg")["components"]["milie"]["model"]
        model = spacy.registry.resolve({"model": config})["model"]
        model.start_untrained([], None)

        @torch.inference_mode()
        def replay() -> None:
            for states in steps:
                list(
                    paper_scorer.tag_states(
                        model.tok2vec, model.inference_heads, states, is_train=False
                    )
                )

        yield row("The paper's configuration / the pipe", *seconds(replay, rounds=1), fast, count)
        yield figure("The paper's encoder passes", f"{sum(map(len, steps)) / count:.1f}")

    def deepex(self) -> Iterator[Row]:
        pipe = spacy.blank("en").add_pipe("deepex")
        model = load_pretrained(pipe.settings.encoder).model
        with mock.patch.object(model, "forward", wraps=model.forward) as calls:
            use(pipe.pipe(self.docs))
        passes = torch.inference_mode()(
            lambda: all(model(**c.kwargs) for c in calls.call_args_list)
        )
        times = seconds(lambda: use(pipe.pipe(self.docs)), passes, rounds=1)
        yield row("`deepex` / its encoder passes", *times, len(self.sentences))

    def training(self) -> Iterator[Row]:
        nlp = spacy.blank("xx")
        nlp.add_pipe("milie")
        examples: list[Example] = list(create_parsed_corpus(CORPUS)(nlp))
        optimizer = FusedAdamW(1e-4, 0.0)
        batches = list(create_batcher(24)(examples))
        (taken,) = seconds(
            lambda: [nlp.update(batch, sgd=optimizer) for batch in batches], rounds=1
        )
        yield figure("Training", f"{len(examples) / taken:.0f} sentences a second")


def python(*arguments: str) -> str:
    return subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, text=True
    ).stdout


def stream(count: int) -> None:
    """Print the peak memory after each quarter of a stream. Needs a fresh process."""
    nlp = with_milie()
    sentences = [sentence for text in read_paragraphs() for sentence in text.split(". ")]
    docs = nlp.pipe(islice(cycle(sentences), count))
    for _ in range(4):
        use(islice(docs, count // 4))
        # Not `ru_maxrss`, which starts from the parent's peak.
        print(int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024)


def main(output: Path, paragraphs: int = 240, streamed: int = 100_000, only: str = PARTS) -> None:
    """`only` takes parts, such as bert,call. `streamed` is the memory test's length."""
    benchmark = Benchmark(paragraphs, streamed)
    report((found for part in only.split(",") for found in getattr(benchmark, part)()), output)


if __name__ == "__main__":
    typer.run(main)
