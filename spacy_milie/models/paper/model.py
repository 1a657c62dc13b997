"""The thinc model of the paper's architecture."""

from collections.abc import Iterator, Sequence

import spacy
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..encoders import Encoder
from ..iterative import Decode, IterativeModel, ResultT
from ..passage import Passage
from ..targets import Target
from .instances import Instance, nary_tuples, sample_instances
from .scorer import PaperScorer
from .tagger import BEGIN, INSIDE, OUTSIDE, PaperHeads, Tags, tag_states

_PUBLISHED_INSTANCES = 5_500_000
_LONGEST = 120
_PASSAGES_TOGETHER = 64


@spacy.registry.architectures("spacy-milie.PaperModel.v1")
def build_paper_model(tok2vec: Model, tag_width: int, encoder_rate: float, k: int) -> Model:
    """`k` is the number of negatives beside 5.5 million instances; their share is kept."""
    if not isinstance(tok2vec, Encoder):
        raise ValueError("PaperModel rewrites the text, so its tok2vec must be Encoder.v1.")
    if k < 0:
        raise ValueError(f"k must be 0 or more, not {k}.")
    model = PaperModel(tok2vec, PaperHeads, encoder_rate, tag_width=tag_width)
    model.negative_rate = k / _PUBLISHED_INSTANCES
    return model


class PaperModel(IterativeModel[PaperHeads]):
    needs_binarising = True
    tok2vec: Encoder
    negative_rate: float

    def decode(
        self, docs: Sequence[Doc], passages: Sequence[Passage], decoder: Decode[ResultT]
    ) -> Iterator[tuple[Passage, ResultT]]:
        for batch in minibatch(passages, _PASSAGES_TOGETHER):
            with torch.inference_mode():
                results = decoder(PaperScorer(self.tok2vec, self.inference_heads, batch), batch)
            yield from zip(batch, results, strict=True)

    def learn(
        self, docs: Sequence[Doc], passages: Sequence[Passage], targets: Sequence[Sequence[Target]]
    ) -> float:
        lessons = [
            (passage, instance)
            for passage, labels in zip(passages, targets, strict=True)
            if (length := len(passage.words)) <= _LONGEST
            for instance in sample_instances(nary_tuples(labels), length, self.negative_rate)
        ]
        states = [(passage, instance.given) for passage, instance in lessons]
        batches = tag_states(self.tok2vec, self.heads.train(), states, is_train=True)
        total = 0.0
        while True:
            with self.mixed_precision():
                batch = next(batches, None)
            if batch is None:
                return total
            losses = [_loss(tags, lessons[index][1]) for index, tags in batch]
            loss = torch.stack(losses).sum() / len(passages)
            loss.backward()
            total += loss.item()


def _loss(tags: Tags, instance: Instance) -> Tensor:
    wanted = [OUTSIDE] * len(tags.bio)
    for start, end in instance.runs:
        # Of two runs that overlap, tags can hold only one.
        if set(wanted[start - 1 : end - 1]) == {OUTSIDE}:
            wanted[start - 1 : end - 1] = [BEGIN] + [INSIDE] * (end - start - 1)
    bio = tags.bio[:, instance.head]
    loss = cross_entropy(bio, torch.tensor(wanted, device=bio.device), reduction="sum")
    if draft := instance.source:
        context = torch.zeros_like(tags.context)
        for channel, words in enumerate((draft.negation, draft.attribution, draft.condition)):
            context[[word - 1 for word in words], channel] = 1
        loss = loss + binary_cross_entropy_with_logits(tags.context, context, reduction="sum")
        loss = loss - tags.status.log_softmax(dim=0)[draft.status]
    return loss
