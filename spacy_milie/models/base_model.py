"""Get the pretrained transformer that our weights are a difference from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError
from safetensors import safe_open
from spacy_transformers.data_classes import HFObjects
from thinc.api import get_torch_default_device
from transformers import AutoModel, PreTrainedModel, PreTrainedTokenizerFast
from transformers.utils import logging as transformers_logging

from .encoders import Encoder

_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def find_base_model(name: str, revision: str | None) -> Path:
    """A folder with the model: `name` itself, or the Hub's cache, filled if need be."""
    if Path(name).is_dir():
        return Path(name)
    try:
        paths = [_fetch(name, file, revision) for file in _FILES]
    except (LocalEntryNotFoundError, HfHubHTTPError) as error:
        raise OSError(
            f"The base model {name} is not in the cache and could not be downloaded. Get "
            f"{', '.join(_FILES)} from https://huggingface.co/{name}/tree/{revision or 'main'} "
            'into a folder, and name it: nlp.add_pipe("milie", config={"base_model": FOLDER}), '
            "or milie extract --base-model FOLDER."
        ) from error
    return Path(paths[0]).parent


def _fetch(name: str, file: str, revision: str | None) -> str:
    # `hf_hub_download` makes a request even for a cached file of a pinned revision.
    cached = try_to_load_from_cache(name, file, revision=revision)
    return cached if isinstance(cached, str) else hf_hub_download(name, file, revision=revision)


def load_base_model(encoder: Encoder, folder: str | Path | None = None) -> None:
    """Put the untrained transformer into the encoder, from `folder` if one is named."""
    source = encoder.source
    path = Path(folder) if folder else find_base_model(source["name"], source["revision"])
    if missing := ", ".join(name for name in _FILES if not (path / name).is_file()):
        raise OSError(f"The base_model folder {path} lacks {missing} of {source['name']}.")
    with quiet_transformers():
        transformer = AutoModel.from_pretrained(path, num_hidden_layers=source["layers"])
    embeddings_file = _leave_embeddings_on_disk(transformer, path / "model.safetensors")
    # `from_pretrained` would parse the large vocabulary twice.
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(path / "tokenizer.json"))
    objects = HFObjects(tokenizer, transformer.to(get_torch_default_device()), b"")
    encoder.wrapper.attrs["has_transformer"] = False
    encoder.wrapper.attrs["set_transformer"](encoder.wrapper, objects)
    encoder.embeddings_file = embeddings_file
    encoder.weights_changed()


def _leave_embeddings_on_disk(transformer: PreTrainedModel, path: Path) -> tuple[Path, str]:
    """Copy the layers out of the mapped file, and map the large table anew, with no page read."""
    table = transformer.get_input_embeddings().weight
    for weights in transformer.parameters():
        if weights is not table:
            weights.data = weights.data.clone()
    with safe_open(path, "pt") as file:
        (name,) = (name for name in file.offset_keys() if name.endswith("word_embeddings.weight"))
        table.data = file.get_tensor(name)
    return path.resolve(), name


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Leaving the upper layers out is meant, and transformers would list each of their weights."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    hook = transformers_logging.set_tqdm_hook(
        lambda bar, args, options: bar(*args, **options | {"disable": True})
    )
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        transformers_logging.set_tqdm_hook(hook)
