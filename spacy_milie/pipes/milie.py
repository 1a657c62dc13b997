"""The `milie` pipe."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Config, Model, Optimizer

from ..decoding.decoder import Decoder
from ..models.hardware import one_thread_if_forked
from ..models.iterative import IterativeModel
from ..models.passage import Passage
from ..models.weights import PACKAGED_WEIGHTS, load_weights, takes_weights_file
from ..triples import Record, Triple, write_records
from . import scoring  # noqa: F401  (registers the default scorer)
from .lessons import make_lessons
from .passages import DocWords
from .proposals import ask_proposer, check_proposal, place_proposal
from .records import gather_records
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
    proposer: Callable | None,
    proposals: str,
    binarise: bool | None,
    weights: str | None,
    base_model: str | None,
    scorer: Callable | None,
) -> "Milie":
    settings = Settings(
        form, pathways, threshold, max_triples, proposer, proposals, binarise, weights, base_model
    )
    return Milie(nlp.vocab, model, name, settings=settings, scorer=scorer)


class Milie(TrainablePipe):
    """Writes `Doc._.triples` and `Doc._.claims`.

    Trained weights load on first use, unless `from_disk`, `from_bytes` or `initialize` came first.
    """

    model: IterativeModel

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, settings: Settings, scorer: Callable | None
    ) -> None:
        super().__init__(vocab, model, name, version=FORMAT_VERSION)
        self.settings = settings
        self.scorer = scorer
        self._home_process = os.getpid()

    def load(self) -> None:
        """Load the weights now, if there are none yet."""
        one_thread_if_forked(self._home_process)
        with _LOADING:
            if not self.model.has_weights:
                folder = Path(self.settings.weights or PACKAGED_WEIGHTS)
                load_weights(self.model, folder, self.settings.base_model)

    @property
    def decoder(self) -> Decoder:
        self.load()
        settings, heads = self.settings, self.model.heads
        return Decoder(
            pathways=settings.pathways,
            threshold=settings.threshold,
            calibration=heads.calibration.tolist(),
            chooser=heads.chooser.cpu().numpy(),
            nary=settings.form == "nary",
            binarise=self.model.needs_binarising
            if settings.binarise is None
            else settings.binarise,
            proposals_only=settings.proposals == "replace",
        )

    def predict(self, docs: Iterable[Doc]) -> list[list[Record]]:
        words = [DocWords(doc, index) for index, doc in enumerate(docs)]
        passages = [passage for doc_words in words for passage in doc_words.passages()]
        if self.settings.proposer:
            ask_proposer(self.settings.proposer, words, passages)
        if self.settings.proposals == "replace":
            passages = [passage for passage in passages if passage.proposals]
        return self._extract(words, passages, self.settings.max_triples)

    def complete(
        self,
        *,
        subject: Span | None = None,
        predicate: Span | None = None,
        object: Span | None = None,
        claims: bool = False,
    ) -> list[Triple]:
        """The triples that finish one or two given slots, most confident first; `[]` rejects them.

        Only facts, unless `claims` is set. The document is not changed.
        """
        given = {"subject": subject, "predicate": predicate, "object": object}
        spans = {name: span for name, span in given.items() if span is not None}
        words = DocWords(check_proposal(spans), 0)
        passages = list(words.passages())
        place_proposal(spans, passages)
        chosen = [passage for passage in passages if passage.proposals]
        (records,) = self._extract([words], chosen, None, proposals_only=True)
        records.sort(key=lambda record: -record.confidence)
        triples = [Triple(words.doc, record, words.text, 0) for record in records]
        return [triple for triple in triples if claims or triple.asserted]

    def _extract(
        self, words: list[DocWords], passages: list[Passage], limit: int | None, **changes: Any
    ) -> list[list[Record]]:
        if not passages:
            return [[] for _ in words]
        decoder = replace(self.decoder, **changes)
        found = self.model.decode(
            [doc_words.doc for doc_words in words],
            passages,
            lambda scorer, batch: decoder(scorer, [passage.proposals for passage in batch]),
        )
        return gather_records(words, found, nary=decoder.nary, max_triples=limit)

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

        Another architecture or `tok2vec` layer has no such weights, and always starts from scratch.
        """
        validate_get_examples(get_examples, "Milie.initialize")
        if from_scratch or not takes_weights_file(self.model):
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
