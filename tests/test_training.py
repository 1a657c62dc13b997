"""Training through spaCy's Python interface."""

import random

import pytest
import spacy
import torch
from helpers import ROOT, everything
from spacy.training import Example
from thinc.api import Adam, fix_random_seed
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_milie.decoding.protocol import UNKNOWN
from spacy_milie.models.fast.sampling import sample_questions
from spacy_milie.models.weights import export_weights
from spacy_milie.training.convert import labelled_docs
from spacy_milie.training.labels import read_labels
from spacy_milie.training.optimizer import FusedAdamW

SENTENCES = read_labels([ROOT / "assets/example.jsonl"])
SMALL_HEADS = {"width": 48, "reader_width": 48}


@pytest.fixture(scope="module")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    pieces = {token.lower_ for sentence in SENTENCES for token in spacy.blank("en")(sentence.text)}
    vocab = {
        piece: i
        for i, piece in enumerate(
            ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<S>", *sorted(pieces)]
        )
    }
    BertTokenizer(vocab=vocab).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_attention_heads": 2,
        "num_hidden_layers": 1,
    }
    BertModel(BertConfig(vocab_size=len(vocab), **sizes)).save_pretrained(folder)
    return str(folder)


def overfit(nlp, folder, transformer_of, steps=150, least=0.9):
    """The pipe learns the labels, the transformer learns with it, and both can be saved."""
    fix_random_seed(0)
    examples = [
        Example(nlp.make_doc(doc.text), doc) for doc in labelled_docs(spacy.blank("en"), SENTENCES)
    ]
    nlp.initialize(lambda: examples)
    weights = transformer_of(nlp).encoder.layer[0].output.dense.weight
    before, optimizer = weights.detach().clone(), Adam(0.006)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer)
    assert not torch.equal(before, weights)
    assert nlp.evaluate(examples)["triples_f"] > least
    nlp.to_disk(folder)
    text = SENTENCES[3].text
    assert everything(spacy.load(folder)(text)) == everything(nlp(text))


def test_own_encoder(tiny_encoder, tmp_path):
    nlp = spacy.blank(
        "en", config={"initialize": {"components": {"milie": {"from_scratch": True}}}}
    )
    encoder = {"name": tiny_encoder, "layers": 1}
    pipe = nlp.add_pipe("milie", config={"model": {"tok2vec": encoder, **SMALL_HEADS}})
    overfit(nlp, tmp_path, lambda _: pipe.model.tok2vec.wrapper.transformer)


def test_transformer_listener(tiny_encoder, tmp_path):
    nlp = spacy.blank("en")
    shared = nlp.add_pipe("transformer", config={"model": {"name": tiny_encoder}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    nlp.add_pipe("milie", config={"model": {"tok2vec": listener, **SMALL_HEADS}})
    overfit(nlp, tmp_path, lambda _: shared.model.transformer)
    assert nlp("")._.triples == []


def test_the_papers_model(tiny_encoder, tmp_path):
    config = spacy.util.load_config(ROOT / "configs/paper.cfg")["components"]["milie"]["model"]
    config["tok2vec"] |= {"name": tiny_encoder, "layers": 1, "dropout": 0.0}
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("milie", config={"model": config})
    # Tags cannot hold the labels that have gaps or implied words.
    overfit(nlp, tmp_path, lambda _: pipe.model.tok2vec.wrapper.transformer, 300, least=0.4)
    with pytest.raises(ValueError, match="Weights files are for"):
        export_weights(pipe.model, tmp_path)


def test_the_fused_optimizer_is_adamw():
    weights = torch.linspace(-1, 1, 12)
    reference = torch.nn.Parameter(weights.clone())
    ours, theirs = (
        FusedAdamW(0.2, 0.1),
        torch.optim.AdamW([reference], 0.1, (0.9, 0.98), weight_decay=0.1),
    )
    for scale in (5.0, 0.01, 1.0):
        reference.grad = reference.detach() * scale
        ours((0, "w"), weights.numpy(), (weights * scale).numpy(), lr_scale=0.5)
        torch.nn.utils.clip_grad_norm_([reference], 1.0)
        theirs.step()
    assert torch.allclose(weights, reference, atol=1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_sampled_questions_have_their_true_answers(seed):
    random.seed(seed)
    triples = [(1, 2, 3), (1, 2, 5), (4, 2, 3), (4, 6, 0)]
    questions = sample_questions(triples, 8)
    assert set() in questions.values()
    for (state, slot), answers in questions.items():
        fitting = [
            t for t in triples if all(g in (UNKNOWN, a) for g, a in zip(state, t, strict=True))
        ]
        assert answers == {triple[slot] for triple in fitting}
