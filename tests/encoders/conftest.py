import shutil

import pytest


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """A random BERT with MiniLM's tokenizer, which loads in no time."""
    import torch
    import transformers

    from textad.encoders.base import DEFAULT_ENCODER
    from textad.encoders.transformer.hub import model_folder

    folder = tmp_path_factory.mktemp("tiny")
    config = transformers.BertConfig(
        hidden_size=16, intermediate_size=16, num_hidden_layers=1, num_attention_heads=2
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    shutil.copy(model_folder(DEFAULT_ENCODER) / "tokenizer.json", folder)
    return folder


@pytest.fixture
def model_copy(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")
