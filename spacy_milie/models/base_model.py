"""Get the pretrained transformer that our weights are a difference from."""

from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from spacy_transformers.data_classes import HFObjects
from thinc.api import get_torch_default_device
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as hub_logging

from .encoders import Encoder

_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


def find_base_model(name: str, revision: str | None) -> Path:
    """A folder with the model: `name` itself, or the Hub's cache, filled if need be."""
    if Path(name).is_dir():
        return Path(name)
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except (LocalEntryNotFoundError, HfHubHTTPError) as error:
        raise OSError(
            f"The base model {name} is not in the cache and could not be downloaded. Get "
            f"{', '.join(_FILES)} from https://huggingface.co/{name}/tree/{revision or 'main'} "
            'into a folder, and name it: nlp.add_pipe("milie", config={"base_model": FOLDER}), '
            "or milie extract --base-model FOLDER."
        ) from error


def load_base_model(encoder: Encoder, folder: str | None = None) -> None:
    """Put the untrained transformer into the encoder, from `folder` if one is named."""
    source = encoder.source
    path = Path(folder) if folder else find_base_model(source["name"], source["revision"])
    if missing := [name for name in _FILES if not (path / name).is_file()]:
        raise OSError(f"The base_model folder {path} lacks {', '.join(missing)} of {source['name']}.")
    # Leaving upper layers out is meant, and transformers would list each of their weights.
    verbosity, shows_progress = hub_logging.get_verbosity(), hub_logging.is_progress_bar_enabled()
    hub_logging.set_verbosity_error()
    hub_logging.disable_progress_bar()
    try:
        transformer = AutoModel.from_pretrained(path, use_safetensors=True, **source["settings"])
    finally:
        hub_logging.set_verbosity(verbosity)
        if shows_progress:
            hub_logging.enable_progress_bar()
    transformer.to(get_torch_default_device())
    objects = HFObjects(AutoTokenizer.from_pretrained(path), transformer, None)
    encoder.wrapper.attrs["has_transformer"] = False
    encoder.wrapper.attrs["set_transformer"](encoder.wrapper, objects)
    encoder.weights_changed()
