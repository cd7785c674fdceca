"""Hugging Face models as encoders."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from tokenizers import normalizers

from textad.encoders.base import EncodedTexts, starts_of, unit
from textad.encoders.cache import EncodingCache, Record
from textad.encoders.transformer.backends import Backend, load_backend
from textad.encoders.transformer.hub import model_folder
from textad.encoders.transformer.model_files import deciding_files, read_json
from textad.encoders.transformer.recipe import POOLINGS, read_recipe
from textad.files import file_stamp
from textad.notes import Note
from textad.progress import Progress, silent
from textad.text.content_words import WordFilter

DEFAULT_TOKENS = 128
CHARACTERS_PER_TOKEN = 16  # generous: it only spares tokenising what can't be read
TEXTS_PER_CALL = 128
REMEMBERED_WORDS = 300_000


class TransformerEncoder:
    """A word's vector is the mean state of its pieces; a text's is pooled as the model's files say."""

    def __init__(
        self,
        name: str,
        tokens: int = DEFAULT_TOKENS,
        word_filter: WordFilter | None = None,
        cache: EncodingCache | None = None,
        progress: Progress = silent,
        *,
        precision: str | None = None,
        batched: bool = False,
    ) -> None:
        self._name, self._precision, self._batched = name, precision, batched
        self._word_filter = word_filter or WordFilter()
        self.cache = cache
        folder = model_folder(name, progress)
        self._recipe = read_recipe(name, folder)
        self._files = [(str(file), file_stamp(str(file))) for file in deciding_files(folder)]
        special = self._backend.tokenizer.num_special_tokens_to_add(False)
        self._tokens = min(tokens, read_json(folder / "config.json").get("max_position_embeddings", 512) - 4)
        # A budget equal to the model's length stands, special tokens aside: the defaults were tuned so.
        if self._recipe.longest and self._recipe.longest < self._tokens:
            self._tokens = self._recipe.longest - special

    @cached_property
    def _backend(self) -> Backend:
        backend = load_backend(model_folder(self._name), precision=self._precision, batched=self._batched)
        if self._recipe.lower_case:
            steps = [normalizers.Lowercase(), backend.tokenizer.normalizer]
            backend.tokenizer.normalizer = normalizers.Sequence([step for step in steps if step is not None])
        return backend

    def __getstate__(self) -> dict[str, Any]:
        """A copy loads the model again when it is first used."""
        return {name: value for name, value in vars(self).items() if name not in ("_backend", "_pieces_of")}

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._backend.notes

    @property
    def _identity(self) -> str:
        return repr(
            (
                self._files,
                self._backend.precision,
                self._batched,
                self._recipe,
                self._tokens,
                self._word_filter,
            )
        )

    def _tokenise(self, text: str) -> tuple[list[int], np.ndarray, bool]:
        """Token ids, their spans (empty for special tokens and the prompt), and whether the text was cut."""
        prompt = self._recipe.prompt
        opening = prompt + text[: self._tokens * CHARACTERS_PER_TOKEN]
        encoding = self._backend.tokenizer.encode(opening)
        ids, spans, special = encoding.ids, encoding.offsets, encoding.special_tokens_mask
        # Rules such as "-----" would use up the budget a character at a time.
        own = [
            at
            for at in range(len(ids))
            if not special[at] and (not at or ids[at] != ids[at - 1] or opening[slice(*spans[at])].isalnum())
        ]
        kept = sorted([at for at in range(len(ids)) if special[at]] + own[: self._tokens])
        cut = len(own) > self._tokens or bool(text[len(opening) - len(prompt) :].strip())
        in_text = np.array([spans[at] for at in kept] or [(0, 0)]) - len(prompt)
        return [ids[at] for at in kept] or [0], in_text.clip(min=0), cut

    @cached_property
    def _pieces_of(self) -> dict[str, list[int]]:
        return {}

    def piece_counts(self, texts: Sequence[str]) -> csr_array:
        """How often each text has each word piece. Each word is tokenised once, which is several times faster."""
        split, known = [text.split() for text in texts], self._pieces_of
        words: dict[str, int] = {}
        columns = [words.setdefault(word, len(words)) for word in chain.from_iterable(split)]
        if len(known) > REMEMBERED_WORDS:
            known = self._pieces_of = {}
        new = [word for word in words if word not in known]
        encodings = self._backend.tokenizer.encode_batch_fast(new, add_special_tokens=False)
        known.update(zip(new, (encoding.ids for encoding in encodings), strict=True))
        pieces = [known[word] for word in words]

        def counts(columns: list[int], rows: list[list[Any]], width: int) -> csr_array:
            layout = (
                np.ones(len(columns), np.float32),
                np.array(columns, np.int32),
                starts_of(list(map(len, rows))),
            )
            return csr_array(layout, (len(rows), width))

        of_words = counts(list(chain.from_iterable(pieces)), pieces, len(self._backend.embeddings))
        return (counts(columns, split, len(words)) @ of_words).sorted_indices()

    @cached_property
    def _mean_embedding(self) -> np.ndarray:
        return self._backend.embeddings.mean(axis=0)

    def piece_vectors(self, pieces: np.ndarray) -> np.ndarray:
        return unit(self._backend.embeddings[pieces] - self._mean_embedding)

    def _pool(self, states: np.ndarray) -> np.ndarray:
        return unit(POOLINGS[self._recipe.pooling](states))

    def _record(self, text: str, states: np.ndarray, token_spans: np.ndarray, cut: bool) -> Record:
        read = int(token_spans.max())
        spans = np.array([span for _, span in self._word_filter(text[: read + 40])], np.int32).reshape(-1, 2)
        pieces = (token_spans[:, 0] < spans[:, 1:]) & (token_spans[:, 1] > spans[:, :1])
        seen = pieces.any(axis=1)
        shares = (pieces[seen] / pieces[seen].sum(axis=1, keepdims=True)).astype(np.float32)
        return Record.pack(self._pool(states), shares @ states, spans[seen], cut)

    def _records(self, texts: Sequence[str]) -> list[Record]:
        tokenised = [self._tokenise(text) for text in texts]
        states = self._backend.states([ids for ids, _, _ in tokenised])
        return [
            self._record(text, own, spans, cut)
            for text, own, (_, spans, cut) in zip(texts, states, tokenised, strict=True)
        ]

    def encode(self, texts: Sequence[str]) -> EncodedTexts:
        records = (
            self.cache.fetch(self._identity, texts, self._records) if self.cache else self._records(texts)
        )
        starts = starts_of([len(record.spans) for record in records])
        return EncodedTexts(
            vectors=np.stack([record.vector for record in records]),
            stored=np.concatenate([record.rounded for record in records]),
            rows=np.arange(starts[-1]),
            spans=np.concatenate([record.spans for record in records]),
            starts=starts,
            cut=np.array([record.cut for record in records]),
            scales=np.concatenate([record.scales for record in records])[:, None],
        )

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        vectors: list[np.ndarray] = []
        for start in range(0, len(texts), TEXTS_PER_CALL):
            progress("Reading the sentences", start, len(texts))
            tokenised = map(self._tokenise, texts[start : start + TEXTS_PER_CALL])
            vectors += map(self._pool, self._backend.states([ids for ids, _, _ in tokenised]))
        return np.array(vectors, np.float32) if vectors else np.zeros((0, 1), np.float32)
