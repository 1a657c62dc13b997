"""Finding, loading and exporting weights."""

import os
import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
import torch
from helpers import TEXT, everything
from safetensors.torch import save_file
from transformers import AutoConfig, AutoModel

from spacy_milie.models.base_model import find_base_model
from spacy_milie.models.hardware import PackedLinear, has_fast_bfloat16, inference_copy
from spacy_milie.models.weights import FILE_NAME, PACKAGED_WEIGHTS, export_weights


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("milie", config={name: str(value) for name, value in config.items()})
    return nlp


@pytest.fixture(scope="module")
def base_folder(nlp):
    source = nlp.get_pipe("milie").model.tok2vec.source
    return find_base_model(source["name"], source["revision"])


@pytest.mark.skipif(not has_fast_bfloat16(torch.device("cpu")), reason="needs bfloat16")
def test_packed_layers_give_what_linear_layers_give():
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(40, 70), torch.nn.Linear(70, 9, bias=False))
    twin, inputs = pickle.loads(pickle.dumps(inference_copy(layers))), torch.randn(5, 3, 40)
    assert isinstance(twin[0], PackedLinear)
    inputs = inputs.transpose(0, 1)
    assert torch.allclose(twin(inputs.bfloat16()).float(), layers(inputs), atol=0.02)


def test_the_packaged_weights_are_small():
    assert (PACKAGED_WEIGHTS / FILE_NAME).stat().st_size < 25_000_000


def test_exported_weights_load_with_a_named_base(with_pipe, base_folder, tmp_path):
    source = with_pipe("en")
    export_weights(source.get_pipe("milie").model, tmp_path)
    loaded = pipeline(weights=tmp_path, base_model=base_folder)
    assert everything(loaded(TEXT)) == everything(source(TEXT))


def test_offline_with_no_cache(tmp_path):
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-m", "spacy_milie", "extract", "Bees make honey."]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "https://huggingface.co/" in result.stderr
    assert '"base_model"' in result.stderr
    assert "Traceback" not in result.stderr


def test_folders_that_lack_their_files(tmp_path):
    with pytest.raises(OSError, match="milie export"):
        pipeline(weights=tmp_path)(TEXT)
    with pytest.raises(OSError, match=r"lacks config\.json"):
        pipeline(base_model=tmp_path)(TEXT)


def test_a_newer_weights_file_is_refused(tmp_path):
    save_file({"x": torch.zeros(1)}, tmp_path / FILE_NAME, {"spacy-milie": '{"version": 2}'})
    with pytest.raises(ValueError, match=r"format 2.*Upgrade"):
        pipeline(weights=tmp_path)(TEXT)


def test_another_base_model_is_refused(base_folder, tmp_path):
    AutoModel.from_config(AutoConfig.from_pretrained(base_folder, vocab_size=300)).save_pretrained(
        tmp_path
    )
    shutil.copy(base_folder / "tokenizer.json", tmp_path)
    with pytest.raises(ValueError, match="another model"):
        pipeline(base_model=tmp_path)(TEXT)
