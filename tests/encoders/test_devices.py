"""A GPU that torch reports and that fails when it is used."""

import numpy as np
import pytest
import torch

from textad.encoders import devices
from textad.encoders.devices import GpuUnusable, gpu
from textad.encoders.transformer import backends
from textad.encoders.transformer.encoder import TransformerEncoder

TEXTS = ["Where is my parcel?"]


@pytest.fixture(autouse=True)
def forget_the_gpu():
    devices._tried_gpu.cache_clear()
    yield
    devices._tried_gpu.cache_clear()


def report(monkeypatch, device, cards):
    monkeypatch.setattr(devices, "version", lambda package: "2.13.0")
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda check_available=False: device)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)


# A meta device takes tensors, and fails when a result is fetched.
@pytest.mark.parametrize("device", [torch.device("meta"), None], ids=["fails in use", "wrong driver"])
def test_an_unusable_gpu_gives_way_to_the_processor_with_a_note(tiny_model, monkeypatch, device):
    expected = TransformerEncoder(str(tiny_model), precision="int8").embed(TEXTS)
    report(monkeypatch, device, cards=1)
    encoder = TransformerEncoder(str(tiny_model), precision="auto")
    np.testing.assert_array_equal(encoder.embed(TEXTS), expected)
    assert gpu() is None and [type(note) for note in encoder.notes] == [GpuUnusable]


def test_no_gpu_needs_no_note(tiny_model, monkeypatch):
    report(monkeypatch, None, cards=0)
    assert TransformerEncoder(str(tiny_model), precision="auto").notes == ()


def test_a_gpu_that_runs_out_of_memory_gives_way_too(tiny_model, monkeypatch):
    def move(model, device):
        if device != "cpu":
            raise torch.OutOfMemoryError("CUDA out of memory.\nMore advice.")

    monkeypatch.setattr(backends, "gpu", lambda: "cuda")
    encoder = TransformerEncoder(str(tiny_model), precision="float32")
    monkeypatch.setattr(type(encoder._backend._model), "to", move)
    assert encoder.embed(TEXTS).any()
    assert encoder.notes == (GpuUnusable("CUDA out of memory."),)
