"""The `deepex` pipe: generate triples by a beam search over attention, and rank them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import spacy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from ...decoding.beam_search import beam_search
from ...decoding.drafts import Draft, add_distinct
from ...models.hardware import one_thread_if_forked
from ...models.passage import END, START, Passage
from ...models.pretrained import load_pretrained
from ...models.spelling import spell
from ...triples import write_records
from .. import scoring  # noqa: F401  (registers the default scorer)
from ..passages import DocWords
from ..proposals import Proposer, Spans
from ..records import gather_records
from ..settings import check_cut_offs
from .pairs import Pair, all_pairs, linked_pairs
from .phrases import find_phrases
from .routes import Plan, Planner

MENDS = ("phrases", "tree", "nouns", "outside")

_MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PASSAGES_TOGETHER = 256


@dataclass(frozen=True)
class Settings:
    encoder: str
    layer: int
    beam_size: int
    ranker: str
    spans_key: str | None
    mends: Sequence[str]
    threshold: float
    max_triples: int | None

    def __post_init__(self) -> None:
        if not set(self.mends) <= set(MENDS):
            raise ValueError(f"mends must be a list from {list(MENDS)}, not {self.mends!r}.")
        if self.beam_size < 1:
            raise ValueError(f"beam_size must be 1 or more, not {self.beam_size}.")
        check_cut_offs(self.threshold, self.max_triples)


@Language.factory(
    "deepex",
    assigns=["doc._.triples", "doc._.claims", "span._.triples", "span._.claims"],
    default_config={
        "encoder": _MINILM,
        "layer": -1,
        "beam_size": 3,
        "ranker": _MINILM,
        "spans_key": None,
        "mends": list(MENDS),
        "threshold": 0.3,
        "max_triples": None,
        "scorer": {"@scorers": "spacy-milie.triples_scorer.v1"},
    },
    default_score_weights={"triples_f": 1.0, "triples_p": 0.0, "triples_r": 0.0},
)
def make_deepex(
    nlp: Language,
    name: str,
    encoder: str,
    layer: int,
    beam_size: int,
    ranker: str,
    spans_key: str | None,
    mends: list[str],
    threshold: float,
    max_triples: int | None,
    scorer: Callable | None,
) -> "DeepEx":
    settings = Settings(encoder, layer, beam_size, ranker, spans_key, mends, threshold, max_triples)
    return DeepEx(name, settings, scorer)


class DeepEx(Pipe):
    """Writes `Doc._.triples` and `Doc._.claims`. Its encoders load on first use."""

    def __init__(self, name: str, settings: Settings, scorer: Callable | None) -> None:
        self.name = name
        self.settings = settings
        self.scorer = scorer
        self._home_process = os.getpid()

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            try:
                self._annotate(docs)
                yield from docs
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)

    def _annotate(self, docs: list[Doc]) -> None:
        one_thread_if_forked(self._home_process)
        words = [DocWords(doc, index) for index, doc in enumerate(docs)]
        passages = (passage for doc_words in words for passage in doc_words.passages())
        found = (
            result
            for batch in minibatch(passages, _PASSAGES_TOGETHER)
            for result in self._extract(docs, batch)
        )
        records = gather_records(words, found, nary=False, max_triples=self.settings.max_triples)
        for doc, of_doc in zip(docs, records, strict=True):
            write_records(doc, of_doc)

    def _plan(self, doc: Doc, passage: Passage) -> tuple[Passage, Planner, list[Plan]]:
        settings = self.settings
        planner = Planner(doc, passage, outside="outside" in settings.mends)
        start = max(passage.sent[0], passage.features[0, START])
        shown = doc.char_span(start, passage.features[-1, END], alignment_mode="expand")
        assert shown is not None
        pairs = find_pairs(shown, settings.spans_key, settings.mends)
        return passage, planner, [plan for plan in map(planner.plan, pairs) if plan]

    def _extract(
        self, docs: Sequence[Doc], passages: list[Passage]
    ) -> Iterator[tuple[Passage, list[Draft]]]:
        settings = self.settings
        planned = [self._plan(docs[passage.doc_index], passage) for passage in passages]
        planned = [item for item in planned if item[2]]
        if not planned:
            return
        passages = [passage for passage, _, _ in planned]
        attention, sentences = load_pretrained(settings.encoder).attend(passages, settings.layer)
        ranker = load_pretrained(settings.ranker)
        if settings.ranker != settings.encoder:
            sentences = ranker.embed([spell(passage)[0] for passage in passages])

        candidates: list[tuple[int, Draft, float]] = []
        for index, (_, planner, plans) in enumerate(planned):
            walks = beam_search(
                attention[index], [plan.route for plan in plans], settings.beam_size
            )
            for plan, of_plan in zip(plans, walks, strict=True):
                for walk in of_plan or [[]] * bool(plan.pair.implied):
                    candidates.append((index, planner.draft(plan, walk), plan.pair.weight))
        vectors = ranker.embed([planned[index][1].spell(draft) for index, draft, _ in candidates])
        for (index, draft, weight), vector in zip(candidates, vectors, strict=True):
            draft.confidence = weight * min(max(float(vector @ sentences[index]), 0.0), 1.0)

        # The best wording of each pair.
        best: list[dict[tuple[int, int], Draft]] = [{} for _ in passages]
        for index, draft, _ in sorted(candidates, key=lambda item: -item[1].confidence):
            if draft.confidence >= settings.threshold:
                best[index].setdefault((draft.anchors[0], draft.anchors[2]), draft)
        for passage, by_pair in zip(passages, best, strict=True):
            drafts: list[Draft] = []
            for draft in by_pair.values():
                add_distinct(drafts, draft)
            yield passage, drafts


def find_pairs(sentence: Span, spans_key: str | None, mends: Sequence[str]) -> Iterator[Pair]:
    phrases = find_phrases(sentence, spans_key, mended="phrases" in mends)
    if "tree" in mends and sentence[0].dep:
        return linked_pairs(phrases, nouns="nouns" in mends)
    return all_pairs(phrases)


@spacy.registry.misc("spacy-milie.DeepExPairs.v1")
def make_pairs_proposer(spans_key: str | None = None) -> Proposer:
    """The pipe's pairs, for `milie` to find their predicates. Needs no second encoder."""
    return partial(_propose, spans_key)


def _propose(spans_key: str | None, sentence: Span) -> Iterator[Spans]:
    for pair in find_pairs(sentence, spans_key, MENDS):
        yield {"subject": pair.subject, "object": pair.object}
