"""The settings under "Advanced"."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from textad.anomaly import settings as choices
from textad.anomaly.settings import CorpusSettings
from textad.ui.encoder_choice import encoder_choice

_ALPHAS = {"sharp": "Sharp (30): distinct themes", "annealed": "Annealed, as in the paper", "zero": "Zero"}


def words_to_ignore(key: str, held: Sequence[str], offered: Iterable[str] = ()) -> tuple[str, ...]:
    return tuple(
        st.multiselect(
            "Words to ignore",
            list(dict.fromkeys([*held, *offered])),
            held,
            key=f"ignore {key}",
            placeholder="Type a word or phrase",
            help="They are left out of every text before it is compared, such as a product's name or a greeting.",
            accept_new_options=True,
            persist_state="session",
        )
    )


def advanced_settings(key: str, earlier: CorpusSettings | None = None) -> CorpusSettings:
    ignore = words_to_ignore(key, earlier.ignore if earlier else ())
    general = st.columns(3, vertical_alignment="bottom")
    st.subheader("For those who know the CVDD paper", anchor=False)
    first, second, third = st.columns(3)
    name = first.selectbox(
        "Preset",
        choices.PRESETS,
        key=f"preset {key}",
        persist_state="session",
        help="The paper preset is CVDD as published: its cleaning, 100 epochs, annealed alpha and its own score.",
    )
    base = earlier if earlier and name == "default" else choices.preset(name)

    def kept(setting: str) -> dict[str, Any]:
        return {"key": f"{setting} {getattr(base, setting)} {name} {key}", "persist_state": "session"}

    def choice(label: str, setting: str, options: tuple[str, ...], **more: Any) -> str:
        return str(
            st.selectbox(label, options, options.index(getattr(base, setting)), **kept(setting) | more)
        )

    with general[0]:
        encoder = encoder_choice(
            f"encoder {key}", default=earlier.encoder if earlier else None, by_language=True
        )
    contexts = general[1].number_input(
        "Number of themes",
        1,
        choices.MOST_CONTEXTS,
        base.contexts,
        1,
        placeholder="As many as the texts have",
        help="Given a number, the themes are found as in the paper, which calls them contexts.",
        **kept("contexts"),
    )
    with third:
        method = choice(
            "Default ranking",
            "method",
            choices.METHODS,
            help="auto is the best guess. ocsvm also fits a one-class SVM.",
        )
    if (encoder, method) != (base.encoder, base.method):  # lambda and alpha have defaults for each
        usual = choices.preset(name, encoder=encoder, method=method)
        base = replace(base, penalty_weight=usual.penalty_weight, alpha_schedule=usual.alpha_schedule)
    with first:
        weight = st.number_input(
            "Lambda",
            0.0,
            1000.0,
            base.penalty_weight,
            0.01,
            "%g",
            help="How hard themes are pushed apart, where their number is given.",
            **kept("penalty_weight"),
        )
        penalty = choice(
            "Keep apart", "penalty", choices.PENALTIES, help="The paper's own penalty is on the contexts."
        )
    with second:
        alpha = choice("Alpha schedule", "alpha_schedule", choices.ALPHA_SCHEDULES, format_func=_ALPHAS.get)
        seed = st.number_input("Seed", 0, choices.LARGEST_SEED, base.seed, **kept("seed"))
        pooling = choice("SVM pooling", "pooling", choices.POOLINGS, disabled=method != "ocsvm")
    with third:
        epochs = st.number_input(
            "Training length in epochs",
            0,
            choices.MOST_EPOCHS,
            base.epochs or 0,
            help="0 trains for at most 300 steps, whatever the size of the corpus.",
            **kept("epochs"),
        )
    with general[2]:
        everything = st.toggle(
            "Read everything",
            base.read_everything,
            **kept("read_everything"),
            help="Of a large corpus the encoder reads a sample and the unusual texts. This has it read all.",
        )
    return CorpusSettings(
        encoder,
        method,
        contexts,
        weight,
        penalty,
        alpha,
        epochs or None,
        base.cleaning,
        pooling,
        everything,
        seed,
        ignore,
    )
