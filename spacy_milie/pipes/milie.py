"""The `milie` pipe."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Config, Model, Optimizer

from ..decoding.drafts import decode, join_nary
from ..decoding.water_filling import water_fill
from ..models.fast_model import FastModel
from ..models.weights import PACKAGED_WEIGHTS, load_weights
from ..triples import Record, write_records
from . import scoring  # noqa: F401  (registers the default scorer)
from .lessons import make_lessons
from .passages import DocWords
from .records import make_records
from .settings import Settings

FORMAT_VERSION = 1
DEFAULT_CONFIG = Config().from_disk(Path(__file__).with_name("milie.cfg"))["milie"]

_LOADING = threading.Lock()


@Language.factory(
    "milie",
    assigns=["doc._.triples", "doc._.claims", "span._.triples", "span._.claims"],
    default_config=DEFAULT_CONFIG,
    default_score_weights={"triples_f": 1.0, "triples_p": 0.0, "triples_r": 0.0},
)
def make_milie(
    nlp: Language,
    name: str,
    model: Model,
    form: str,
    pathways: list[str] | str,
    threshold: float,
    max_triples: int | None,
    weights: str | None,
    base_model: str | None,
    scorer: Callable | None,
) -> "Milie":
    settings = Settings(form, pathways, threshold, max_triples, weights, base_model)
    return Milie(nlp.vocab, model, name, settings=settings, scorer=scorer)


class Milie(TrainablePipe):
    """Writes `Doc._.triples` and `Doc._.claims`.

    Trained weights load on first use, unless `from_disk`, `from_bytes` or `initialize` came first.
    """

    model: FastModel

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, settings: Settings, scorer: Callable | None
    ) -> None:
        super().__init__(vocab, model, name, version=FORMAT_VERSION)
        self.settings = settings
        self.scorer = scorer
        self._home_process = os.getpid()

    def load(self) -> None:
        """Load the weights now, if there are none yet."""
        if os.getpid() != self._home_process:
            # A worker of `n_process` has one core, and would hang on its parent's thread pool.
            torch.set_num_threads(1)
        with _LOADING:
            if not self.model.has_weights:
                folder = Path(self.settings.weights or PACKAGED_WEIGHTS)
                load_weights(self.model, folder, self.settings.base_model)

    def predict(self, docs: Iterable[Doc]) -> list[list[Record]]:
        docs = list(docs)
        words = [DocWords(doc, index) for index, doc in enumerate(docs)]
        passages = [passage for doc_words in words for passage in doc_words.passages()]
        records: list[list[Record]] = [[] for _ in docs]
        if not passages:
            return records
        self.load()
        decoder = partial(
            decode,
            pathways=self.settings.pathways,
            threshold=self.settings.threshold,
            calibration=self.model.heads.calibration.tolist(),
        )
        nary = self.settings.form == "nary"
        by_sentence: dict[tuple[int, tuple[int, int]], list[Record]] = defaultdict(list)
        for passage, drafts in self.model.decode(docs, passages, decoder):
            text = words[passage.doc_index].text
            found = make_records(passage, join_nary(drafts) if nary else drafts, text, nary=nary)
            by_sentence[passage.doc_index, passage.sent] += found
        for (index, _), sentence_records in by_sentence.items():
            records[index] += water_fill(sentence_records, self.settings.max_triples)
        return records

    def set_annotations(self, docs: Iterable[Doc], scores: Sequence[list[Record]]) -> None:
        for doc, records in zip(docs, scores, strict=True):
            write_records(doc, records)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        from_scratch: bool = False,
    ) -> None:
        """Start from the trained weights; from the base model if `from_scratch` is set.

        A `tok2vec` layer of the user's own has no trained weights, and always starts from scratch.
        """
        validate_get_examples(get_examples, "Milie.initialize")
        if from_scratch or not self.model.has_own_encoder:
            docs = [example.predicted for example in islice(get_examples(), 10)]
            self.model.start_untrained(docs, self.settings.base_model)
        else:
            self.load()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the triples on the examples' references. The model has its own dropout."""
        examples = list(examples)
        validate_examples(examples, "Milie.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if lessons := list(make_lessons(examples)):
            self.load()
            passages, targets = zip(*lessons, strict=True)
            losses[self.name] += self.model.learn(
                [eg.predicted for eg in examples], passages, targets
            )
            if sgd is not None:
                self.finish_update(sgd)
        return losses

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.load()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.load()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "Milie":
        return self._restore(partial(super().from_bytes, bytes_data, exclude=exclude))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Milie":
        return self._restore(partial(super().from_disk, path, exclude=exclude))

    def _restore(self, read: Callable[[], Any]) -> "Milie":
        # `cfg` is read first, so a newer format is named even if its model is unreadable.
        try:
            read()
        finally:
            if self.cfg["version"] != FORMAT_VERSION:
                raise ValueError(
                    f"This milie pipe was saved in format {self.cfg['version']}, and this release "
                    f"of spacy-milie reads format {FORMAT_VERSION}. Upgrade spacy-milie."
                )
        self.model.weights_replaced()
        return self
