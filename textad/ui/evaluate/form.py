"""Starting an evaluation."""

from collections.abc import Sequence

import streamlit as st

from textad.anomaly.settings import PRESETS
from textad.breach.analysis import BreachSettings
from textad.breach.lenses import LENSES
from textad.evaluation import published
from textad.evaluation.datasets import from_corpus
from textad.evaluation.one_class import METHODS, OneClassSettings
from textad.store.evaluation_runs import curves_request, dataset_request, labelled_request
from textad.ui import literal
from textad.ui.corpus_input import corpus_input
from textad.ui.document.form import documents_input
from textad.ui.encoder_choice import OWN_ENCODER_HELP, encoder_choice, offered
from textad.ui.run_status import start
from textad.ui.visitors import check_encoder, is_shared

SOURCES = {
    "upload": "My own labelled table",
    "newsgroups": "20 Newsgroups",
    "reuters": "Reuters",
    "imdb": "IMDB",
}
CORPUS, DOCUMENTS = "A labelled corpus", "Documents with known borders"


def _protocol(classes: Sequence[str]) -> OneClassSettings:
    left, right = st.columns(2)
    with left:
        normal = st.multiselect("Normal class", classes, placeholder="All in turn")
        encoder = encoder_choice("paper encoder", "Encoder for CVDD and the SVMs")
        preset = st.selectbox(
            "Preset", PRESETS, help="The paper's cleaning and 100 epochs, or textad's quick training."
        )
    with right:
        methods = st.multiselect(
            "Methods", METHODS, ["svm-mean", "cvdd-3", "auto"], help="cvdd-3 is CVDD with three contexts."
        )
        auto_encoder = encoder_choice("auto encoder", "Encoder for auto and neighbours")
    return OneClassSettings(normal, methods, encoder, auto_encoder, preset)


def _corpus_form() -> None:
    source = st.radio("Data", list(SOURCES), format_func=SOURCES.__getitem__, horizontal=True)
    if source != "upload":
        folder = (
            ""
            if is_shared()
            else st.text_input("Folder with the data set", placeholder="Leave empty to download it")
        )
        settings = _protocol(published.CLASSES[source])
        if st.button("Evaluate", type="primary"):
            start(dataset_request(source, folder.strip(), settings))
        return
    corpus = corpus_input("labelled", "A table with texts and a column of classes", paste=False)
    if corpus is None:
        return
    others = [name for name in corpus.table.columns if name not in corpus.text_columns]
    left, right = st.columns(2)
    label = left.selectbox("Label column", others, None, placeholder="The column with the classes")
    split = right.selectbox("Train/test column", others, None, placeholder="None: split 60/40 at random")
    if label is not None:
        settings = _protocol(sorted(set(from_corpus(corpus, label, split).labels)))
        if st.button("Evaluate", type="primary"):
            start(labelled_request(corpus, label, split, settings))


def _documents_form() -> None:
    documents = documents_input(
        "truths", "Documents and their .truth files", "NAME.txt with NAME.truth, also zipped."
    )
    left, right = st.columns(2)
    lenses = left.multiselect("Lenses", list(LENSES), list(LENSES), lambda name: LENSES[name].label)
    labels = offered(for_documents=True)
    encoders = right.multiselect(
        "Encoders",
        list(labels),
        list(labels)[:1],
        lambda name: labels.get(name, name),
        accept_new_options=not is_shared(),
        help=None if is_shared() else OWN_ENCODER_HELP,
    )
    labelled = documents.labelled() if documents else None
    if st.button("Evaluate", type="primary", disabled=not (labelled and lenses and encoders)) and labelled:
        start(
            curves_request(
                labelled, [BreachSettings(lens, check_encoder(name)) for lens in lenses for name in encoders]
            )
        )


def show_form() -> None:
    st.title("Which method suits your data?", anchor=False)
    literal.line(
        "With some labels, textad measures its methods as the two papers did, and tunes the threshold.",
        "lead",
    )
    if (
        st.radio("I have", (CORPUS, DOCUMENTS), horizontal=True, key="evaluating", persist_state="session")
        == CORPUS
    ):
        _corpus_form()
    else:
        _documents_form()
