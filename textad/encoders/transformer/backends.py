"""Running a transformer on token ids, by the fastest path this machine has."""

import os
from collections.abc import Sequence
from itertools import chain, groupby
from pathlib import Path
from threading import Lock
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from textad.encoders.devices import GpuUnusable, gpu, gpu_notes
from textad.encoders.transformer.model_files import Entries, loading, read_json
from textad.errors import InputError
from textad.notes import Note
from textad.threads import shared_pool

PRECISIONS = ("auto", "int8", "bfloat16", "float32")
INT8_BATCH_TOKENS = 256  # more no longer fit in a core's own cache


class Backend(Protocol):
    precision: str
    tokenizer: Tokenizer
    notes: tuple[Note, ...]
    embeddings: np.ndarray  # the input embedding of each word piece

    def states(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """For each sequence of token ids, float32 states of shape (tokens, width). Any thread may call."""


def _is_bert_family(config: dict[str, Any], folder: Path) -> bool:
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"
        and (folder / "model.safetensors").is_file()
        and (folder / "tokenizer.json").is_file()
    )


class Int8Backend:
    """Nothing is padded, and no text affects another's rounding. Each thread works on texts of its own.

    `batched` runs texts of equal length together. Without it the arithmetic is that of the lenses' calibration.
    """

    precision = "int8"
    notes: tuple[Note, ...] = ()

    def __init__(self, folder: Path, config: dict[str, Any], layer: int, batched: bool = False) -> None:
        import onnxruntime

        from textad.encoders.transformer import bert_graph

        onnxruntime.disable_telemetry_events()  # Windows' own tracing, which the variable doesn't cover
        weights = bert_graph.load_weights(folder)
        self.embeddings = weights["embeddings.word_embeddings.weight"]
        width = self.embeddings.shape[1]
        if config["hidden_size"] != width or width % config["num_attention_heads"]:
            raise InputError(f"{folder / 'config.json'} doesn't fit the weights. Copy the whole model again.")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            bert_graph.build(config, weights, layer, batched),
            options,
            providers=["CPUExecutionProvider"],
            # The fused kernel takes seven times as long as the sum and the norm that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"] if batched else [],
        )
        self._batch_tokens = INT8_BATCH_TOKENS if batched else 0
        first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = weights["embeddings.position_embeddings.weight"][first_position:]
        self._positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        with loading(folder):
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))

    def states(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        def embedded(batch: list[int]) -> np.ndarray:
            """Not on the workers, where each step of NumPy's would wait for the interpreter lock."""
            ids = np.array([sequences[index] for index in batch])
            return self.embeddings[ids] + self._positions[: ids.shape[1]]

        def run(embeddings: np.ndarray) -> np.ndarray:
            return self._session.run(None, {"embeddings": embeddings})[0]

        lengths, batches = [len(ids) for ids in sequences], []
        longest_first = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
        for length, alike in groupby(longest_first, lengths.__getitem__):
            indices, size = list(alike), max(1, self._batch_tokens // length)
            batches += [indices[start : start + size] for start in range(0, len(indices), size)]
        states = shared_pool().map(run, map(embedded, batches))
        results = dict(zip(chain(*batches), chain(*states), strict=True))
        return [results[index] for index in range(len(sequences))]


class TorchBackend:
    """Any architecture that transformers knows, on a GPU if there is one, in batches of like length."""

    def __init__(self, folder: Path, precision: str) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._device, self._turn = gpu() or "cpu", Lock()
        if precision not in ("bfloat16", "float32"):
            fast = self._device == "cpu" and torch.cpu._is_avx512_bf16_supported()
            precision = "bfloat16" if fast else "float32"
        self.precision = precision
        self.notes = gpu_notes()
        with loading(folder):
            model = transformers.AutoModel.from_pretrained(
                folder, trust_remote_code=False, dtype=getattr(torch, precision)
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self.tokenizer = tokenizer.backend_tokenizer
        self._model = (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
        self.embeddings = self._model.get_input_embeddings().weight.detach().float().numpy()
        self._padding = tokenizer.pad_token_id or 0

    def states(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        with self._turn:
            if self._device != "cpu":
                try:
                    return self._states(sequences)
                except RuntimeError as error:  # most often, the model doesn't fit in its memory
                    self._device, self.notes = "cpu", (GpuUnusable.from_error(error),)
            return self._states(sequences)

    def _states(self, sequences: Sequence[Sequence[int]]) -> list[np.ndarray]:
        import torch

        self._model.to(self._device)
        batch_tokens = 1024 if self._device == "cpu" else 16384
        waiting = sorted(range(len(sequences)), key=lambda index: -len(sequences[index]))
        results: dict[int, np.ndarray] = {}
        while waiting:
            size = max(1, batch_tokens // len(sequences[waiting[0]]))
            batch, waiting = waiting[:size], waiting[size:]
            rows = [torch.tensor(sequences[index]) for index in batch]
            ids = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=self._padding)
            mask = torch.arange(ids.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
            with torch.inference_mode():
                output = self._model(
                    input_ids=ids.to(self._device), attention_mask=mask.long().to(self._device)
                )
            stacked = output.last_hidden_state.float().cpu().numpy()
            results |= {index: stacked[at, : len(rows[at])] for at, index in enumerate(batch)}
        return [results[index] for index in range(len(sequences))]


def _chosen_backend(folder: Path, layer: int | None, precision: str, batched: bool) -> Backend:
    config = Entries(folder / "config.json", read_json(folder / "config.json"))
    if layer is not None:
        return Int8Backend(folder, config, layer)
    if _is_bert_family(config, folder) and (precision == "int8" or (precision == "auto" and not gpu())):
        backend = Int8Backend(folder, config, config["num_hidden_layers"], batched)
        backend.notes = gpu_notes() if precision == "auto" else ()
        return backend
    return TorchBackend(folder, precision)


def load_backend(
    folder: Path, layer: int | None = None, precision: str | None = None, batched: bool = False
) -> Backend:
    """`precision` defaults to TEXTAD_PRECISION, or else "auto". `batched` is as for `Int8Backend`.

    `layer` picks inner states of a BERT-family model (0 is the embeddings), and later layers are not run.
    These are always 8-bit, whatever `precision`: rounding the weights shifts every state one way, by about
    as much as a writer's style does, so what was fitted on one path finds nothing on another.
    """
    precision = precision or os.environ.get("TEXTAD_PRECISION") or "auto"
    if precision not in PRECISIONS:
        raise InputError(f"TEXTAD_PRECISION is {precision!r}. Set it to one of {', '.join(PRECISIONS)}.")
    backend = _chosen_backend(folder, layer, precision, batched)
    backend.tokenizer.no_padding()
    backend.tokenizer.no_truncation()
    return backend
