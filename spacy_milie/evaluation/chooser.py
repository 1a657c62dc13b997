"""Teach the dynamic pathway: a classifier of the pathway that scores best on a sentence."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from spacy.tokens import Doc

from ..decoding.pathways import PATHWAYS
from ..decoding.protocol import Channel, Floats, StateScorer
from ..models.passage import Passage
from ..models.targets import make_targets
from ..pipes.milie import Milie
from ..pipes.passages import DocWords
from ..triples import read_triples
from .calibration import minimise

_PENALTY = 0.3


def fit_chooser(pipe: Milie, labelled: Sequence[Doc]) -> None:
    """`labelled` are parsed sentences that the model was not trained on."""
    words = [DocWords(doc, index) for index, doc in enumerate(labelled)]
    passages = [w.passage(0, len(w.words)) for w in words if w.words]
    decoders = [replace(pipe.decoder, pathways=[pathway], nary=False) for pathway in PATHWAYS]

    def try_pathways(scorer: StateScorer, batch: Sequence[Passage]) -> list[tuple[Floats, list]]:
        by_passage = zip(*(decoder(scorer) for decoder in decoders), strict=True)
        return list(zip(scorer.summaries(), map(list, by_passage), strict=True))

    summaries, winners = [], []
    for passage, (summary, by_pathway) in pipe.model.decode(labelled, passages, try_pathways):
        records = [triple.record for triple in read_triples(labelled[passage.doc_index])]
        wanted = [
            tuple(target.marks[Channel(slot)] for slot in range(3))
            for target in make_targets(passage, records)
        ]
        scores = np.array(
            [
                sum(draft.slots in wanted for draft in drafts) / (len(drafts) + len(wanted) or 1)
                for drafts in by_pathway
            ]
        )
        if np.ptp(scores):  # where all pathways tie, there is nothing to learn
            summaries.append(summary)
            winners.append(scores == scores.max())
    if len(summaries) > 1:
        pipe.model.heads.chooser.copy_(fit_softmax(np.array(summaries), np.array(winners)))
        pipe.model.weights_changed()


def fit_softmax(features: np.ndarray, winners: np.ndarray) -> torch.Tensor:
    """A row of weights and a bias for each class. An example may have several winners."""
    inputs, targets = torch.tensor(features).double(), torch.tensor(winners).double()
    mean, spread = inputs.mean(dim=0), inputs.std(dim=0) + 1e-6
    inputs, targets = (inputs - mean) / spread, targets / targets.sum(dim=1, keepdim=True)

    def loss(weights: torch.Tensor) -> torch.Tensor:
        logits = inputs @ weights[:, :-1].T + weights[:, -1]
        penalty = _PENALTY * weights[:, :-1].square().sum()
        return torch.nn.functional.cross_entropy(logits, targets) + penalty

    fitted = minimise(loss, targets.shape[1], inputs.shape[1] + 1)
    slopes = fitted[:, :-1] / spread
    return torch.column_stack([slopes, fitted[:, -1] - slopes @ mean])
