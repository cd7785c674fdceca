"""Choosing an encoder."""

from pathlib import PurePath

import streamlit as st

from textad.encoders.base import AUTO_ENCODER, CORPUS_ENCODER, DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from textad.encoders.vectors.vector_files import NAMED_VECTORS
from textad.store.skip_thought_runs import trained_encoders
from textad.ui.visitors import check_encoder, is_shared, operator_encoders, workspace

LABELS = {
    DEFAULT_ENCODER: "MiniLM (English, fast)",
    MULTILINGUAL_ENCODER: "Multilingual MiniLM (50 languages)",
    CORPUS_ENCODER: "corpus (learns from your texts, no download)",
    "google-bert/bert-base-uncased": "BERT base, uncased",
    **{name: vectors.description for name, vectors in NAMED_VECTORS.items()},
}
OWN_ENCODER_HELP = "You can also type a Hugging Face name, or the path of a model folder or word-vector file."


def offered(for_documents: bool = False) -> dict[str, str]:
    """Encoder name to label."""
    names = operator_encoders() if is_shared() else dict.fromkeys([*operator_encoders(), *LABELS])
    labels = {
        name: LABELS.get(name, PurePath(name).name if PurePath(name).is_absolute() else name)
        for name in names
    }
    return labels | (trained_encoders(workspace()) if for_documents else {})


def encoder_choice(
    key: str,
    label: str = "Encoder",
    default: str | None = None,
    for_documents: bool = False,
    by_language: bool = False,
) -> str:
    labels = offered(for_documents)
    if by_language and operator_encoders()[0] == DEFAULT_ENCODER and MULTILINGUAL_ENCODER in labels:
        labels = {AUTO_ENCODER: "MiniLM, English or multilingual as needed"} | labels
    if default and default not in labels and not is_shared():
        labels[default] = default
    chosen = st.selectbox(
        label,
        list(labels),
        list(labels).index(default) if default in labels else 0,
        format_func=lambda name: labels.get(name, name),
        accept_new_options=not is_shared(),
        key=f"{key} {abs(hash(default))}",
        help=None if is_shared() else OWN_ENCODER_HELP,
        persist_state="session",
    )
    chosen = chosen or next(iter(labels))
    return chosen if chosen == AUTO_ENCODER and chosen in labels else check_encoder(chosen)
