"""Sentences to vectors with a saved skip-thought model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError

from textad.encoders.base import unit
from textad.encoders.devices import gpu, gpu_notes
from textad.encoders.skip_thoughts.model_file import DIRECTIONS, damaged, open_model
from textad.encoders.skip_thoughts.names import VARIANTS
from textad.encoders.skip_thoughts.network import Reader, padded
from textad.encoders.skip_thoughts.tokens import TOKENIZERS, UNKNOWN
from textad.progress import Progress, silent

LONGEST_SENTENCE = 512
_BATCH_TOKENS = 4096


class SkipThoughtEncoder:
    def __init__(self, path: Path, variant: str) -> None:
        self._source = (path.absolute(), variant)
        self.notes = gpu_notes()
        self._file = open_model(path)
        self._device = gpu() or "cpu"
        try:
            words = self._file.get_tensor("words").tobytes().decode().split("\n")
            self._rows = {word: row for row, word in enumerate(words)}
            self._unknown = self._rows[UNKNOWN]
            self._tokenize = TOKENIZERS[self._file.metadata()["tokenizer"]]
            self._readers = {name: self._reader(name, len(words)) for name in VARIANTS[variant]}
        except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
            raise damaged(path) from error
        self.width = sum(reader.width for reader in self._readers.values())

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        """A copy opens the file again."""
        return type(self), self._source

    def _reader(self, name: str, word_count: int) -> Reader:
        rows, word_width = self._file.get_slice(f"{name}.table").get_shape()
        _, state_width = self._file.get_slice(f"{name}.reader.grus.0.weight_hh_l0").get_shape()
        if rows != word_count:
            raise ValueError("the table and the words differ in number")
        with torch.device("meta"):
            reader = Reader(word_width, state_width, DIRECTIONS[name])
        weights = {
            key: torch.tensor(self._file.get_tensor(f"{name}.reader.{key}")) for key in reader.state_dict()
        }
        reader.load_state_dict(weights, assign=True)
        return reader.to(self._device).eval()

    def _ids(self, text: str) -> np.ndarray:
        """Empty if no word is known: punctuation alone says too little."""
        tokens = self._tokenize(text)[:LONGEST_SENTENCE]
        if not any(token in self._rows and any(map(str.isalnum, token)) for token in tokens):
            tokens = []
        return np.array([self._rows.get(token, self._unknown) for token in tokens], np.int64)

    @torch.inference_mode()
    def _vectors(self, sentences: list[np.ndarray]) -> np.ndarray:
        # The published tables are 2 GB each, so only the batch's rows are read.
        used = np.unique(np.concatenate(sentences))
        batch = padded([np.searchsorted(used, sentence) for sentence in sentences], self._device)
        parts = []
        for name, reader in self._readers.items():
            table = self._file.get_slice(f"{name}.table")
            rows = torch.tensor(np.concatenate([table[row : row + 1] for row in used.tolist()]))
            parts.append(unit(reader(rows.to(self._device), batch).cpu().numpy()))
        return unit(np.hstack(parts))

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        sentences = [self._ids(text) for text in texts]
        vectors = np.zeros((len(texts), self.width), np.float32)
        readable = [at for at, sentence in enumerate(sentences) if len(sentence)]
        waiting = sorted(readable, key=lambda at: -len(sentences[at]))
        while waiting:
            size = _BATCH_TOKENS // len(sentences[waiting[0]])
            batch, waiting = waiting[:size], waiting[size:]
            vectors[batch] = self._vectors([sentences[at] for at in batch])
            progress("Reading the sentences", len(texts) - len(waiting), len(texts))
        return vectors
