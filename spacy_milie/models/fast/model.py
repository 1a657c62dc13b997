"""The thinc model: an encoder and the heads, run in length-sorted batches."""

from collections.abc import Iterator, Sequence

import spacy
import torch
from spacy.tokens import Doc
from thinc.api import Model

from ..encoders import Encoder, PieceVectors, TokenVectors, WordVectors
from ..hardware import sorted_batches
from ..iterative import Decode, IterativeModel, ResultT
from ..passage import Passage
from ..targets import Target
from .heads import Heads
from .loss import batch_loss
from .scorer import BatchScorer


@spacy.registry.architectures("spacy-milie.FastModel.v1")
def build_fast_model(
    tok2vec: Model, width: int, reader_width: int, encoder_rate: float, negatives: bool = True
) -> Model:
    model = FastModel(tok2vec, Heads, encoder_rate, width=width, reader_width=reader_width)
    model.negatives = negatives
    return model


class FastModel(IterativeModel[Heads]):
    negatives: bool  # whether training shows corrupted states

    def decode(
        self, docs: Sequence[Doc], passages: Sequence[Passage], decoder: Decode[ResultT]
    ) -> Iterator[tuple[Passage, ResultT]]:
        # For one sentence, compiling bfloat16 kernels for the heads' many shapes costs more than
        # it saves.
        heads = self.inference_heads if len(passages) > 1 else self.heads.eval()
        vectors = self._word_vectors(docs, passages, is_train=False)
        for indices in sorted_batches(vectors.costs, heads.device):
            batch = [passages[index] for index in indices]
            with torch.inference_mode():
                encoded, places = vectors.encode(indices)
                results = decoder(BatchScorer(heads, batch, encoded.to(heads.empty), places), batch)
            yield from zip(batch, results, strict=True)

    def learn(
        self, docs: Sequence[Doc], passages: Sequence[Passage], targets: Sequence[Sequence[Target]]
    ) -> float:
        vectors = self._word_vectors(docs, passages, is_train=True)
        total = 0.0
        for indices in sorted_batches(vectors.costs, self.heads.device, is_train=True):
            with self.mixed_precision():
                batch = [passages[index] for index in indices]
                scorer = BatchScorer(self.heads.train(), batch, *vectors.encode(indices))
                wanted = [targets[index] for index in indices]
                loss = batch_loss(scorer, wanted, negatives=self.negatives) / len(passages)
            loss.backward()
            total += loss.item()
        vectors.backprop()
        return total

    def _word_vectors(
        self, docs: Sequence[Doc], passages: Sequence[Passage], *, is_train: bool
    ) -> WordVectors:
        if isinstance(self.tok2vec, Encoder):
            return PieceVectors(self.tok2vec, passages, is_train)
        return TokenVectors(self.tok2vec, docs, passages, is_train)
