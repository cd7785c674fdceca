"""What textad is for, and a sample of each analysis."""

import streamlit as st

from textad.app_files import ASSETS
from textad.ui import literal
from textad.ui.corpus.sample import open_sample_corpus
from textad.ui.document.sample import open_sample_document
from textad.ui.navigation import enter, open_run
from textad.ui.visitors import is_shared

enter()
st.title("Find what doesn't belong in text", anchor=False)
where = "this server" if is_shared() else "this computer"
literal.line(f"No labels, no code and no settings to learn. Your texts stay on {where}.", "lead")

corpus, document = (column.container(border=True, height="stretch") for column in st.columns(2, gap="medium"))
with corpus:
    st.image(ASSETS / "corpus.svg", width="stretch")
    st.header("Which texts don't belong?", anchor=False)
    st.write(
        "For a pile of tickets, reviews or survey answers. See what the normal ones are about, "
        "which stand out and why, then mark them and export."
    )
    with st.container(horizontal=True):
        own_corpus = st.button("Upload texts", type="primary", icon=":material/upload:")
        sample_corpus = st.button("Open the sample corpus")
with document:
    st.image(ASSETS / "document.svg", width="stretch")
    st.header("Where does the writer change?", anchor=False)
    st.write(
        "For an essay, a manuscript or a whole class's work. See which passages read differently, "
        "with evidence that you can check, and how often it raises a false alarm."
    )
    with st.container(horizontal=True):
        own_document = st.button("Upload a document", type="primary", icon=":material/upload:")
        sample_document = st.button("Open the sample essay")
st.caption(
    "Both samples are model-written. textad builds on CVDD (Ruff et al., 2019) and on style breach detection "
    "with sentence embeddings (Safin and Kuznetsova, 2017)."
)

if own_corpus or own_document:
    open_run("corpus" if own_corpus else "document", None)
if sample_corpus:
    open_sample_corpus()
if sample_document:
    open_sample_document()
