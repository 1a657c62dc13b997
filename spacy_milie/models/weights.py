"""The weights file: the heads, and the encoder's difference from its base, in 8 bits."""

import json
from pathlib import Path
from typing import cast

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from .base_model import load_base_model
from .encoders import Encoder
from .fast.heads import Heads
from .fast.model import FastModel
from .iterative import IterativeModel

FORMAT_VERSION = 1
FILE_NAME = "milie.safetensors"
PACKAGED_WEIGHTS = Path(__file__).parent.parent / "weights"


def export_weights(model: IterativeModel, folder: Path, base_model: Path | None = None) -> None:
    encoder = _own_encoder(model)
    base = Encoder(**encoder.source)
    load_base_model(base, base_model)
    untrained = base.wrapper.transformer.state_dict()
    tensors = {f"heads.{name}": weights for name, weights in model.heads.state_dict().items()}
    for name, weights in encoder.wrapper.transformer.state_dict().items():
        if not torch.equal(weights, untrained[name]):
            tensors[f"encoder.{name}"] = weights - untrained[name]
    packed = {}
    for name, weights in tensors.items():
        if weights.dim() == 2:
            scale = weights.abs().amax(dim=1, keepdim=True).clamp(min=1e-12) / 127
            packed[f"{name}:scale"] = scale.cpu()
            weights = (weights / scale).round().to(torch.int8)
        packed[name] = weights.cpu()
    about = {
        "version": FORMAT_VERSION,
        "encoder": encoder.source,
        "base_checksum": _checksum(base),
        "heads": model.heads.settings,
    }
    folder.mkdir(parents=True, exist_ok=True)
    # A failed export must leave the old weights whole.
    partial = folder / f"{FILE_NAME}.part"
    partial.write_bytes(save(packed, metadata={"spacy-milie": json.dumps(about)}))
    partial.replace(folder / FILE_NAME)


def load_weights(model: IterativeModel, folder: Path, base_model: str | None = None) -> None:
    encoder = _own_encoder(model)
    path = folder / FILE_NAME
    try:
        with safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["spacy-milie"])
            packed = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError) as error:
        raise OSError(f"{path} is missing, or was not written by `milie export`.") from error
    if about["version"] != FORMAT_VERSION:
        raise ValueError(
            f"{path} has format {about['version']}, and this release of spacy-milie reads format "
            f"{FORMAT_VERSION}. Upgrade spacy-milie."
        )

    def unpack(name: str) -> Tensor:
        return packed[name] * packed.get(f"{name}:scale", 1.0)

    encoder.attrs["source"] = about["encoder"]
    load_base_model(encoder, base_model)
    if abs(_checksum(encoder) - about["base_checksum"]) > 1e-3:
        raise ValueError(
            f"These weights need {encoder.source['name']}; base_model is another model."
        )
    for name, weights in encoder.wrapper.transformer.named_parameters():
        if f"encoder.{name}" in packed:
            weights.data += unpack(f"encoder.{name}").to(weights.device)
    heads = Heads(**about["heads"])
    heads.load_state_dict({name: unpack(f"heads.{name}") for name in heads.state_dict()})
    model.heads = heads


def takes_weights_file(model: IterativeModel) -> bool:
    return isinstance(model, FastModel) and isinstance(model.tok2vec, Encoder)


def _own_encoder(model: IterativeModel) -> Encoder:
    if not takes_weights_file(model):
        raise ValueError(
            "Weights files are for spacy-milie.FastModel.v1 on spacy-milie.Encoder.v1. With "
            "another model, train the pipe (spacy train, or nlp.initialize) and save the pipeline."
        )
    return cast(Encoder, model.tok2vec)


def _checksum(encoder: Encoder) -> float:
    """Tells base models of one shape apart: a difference added to the wrong one is noise."""
    return encoder.wrapper.transformer.get_input_embeddings().weight[:256].double().sum().item()
