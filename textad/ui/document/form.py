"""The Document page's form."""

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.breach.lenses import LENSES
from textad.errors import InputError
from textad.evaluation.truths import DocumentSet, read_with_truths
from textad.reading import DOCUMENT_TITLES
from textad.store.skip_thought_runs import skip_thoughts_request
from textad.ui import literal
from textad.ui.document.controls import adopted_notice
from textad.ui.document.sample import open_sample_class, open_sample_document
from textad.ui.document.starting import analyse
from textad.ui.encoder_choice import encoder_choice
from textad.ui.run_status import start
from textad.ui.uploads import encoding_choice, take_input
from textad.ui.visitors import operator_encoders
from textad.wording import distinct_labels

PREFERRED = "preferred document settings"
MOST_PROBLEMS = 10


def documents_input(name: str, label: str, formats: str, paste_hint: str | None = None) -> DocumentSet | None:
    uploads, identity = take_input(name, label, formats, paste_hint)
    if not uploads:
        return None
    key = f"encoding {name} {abs(hash(identity))}"
    wanted = (identity, st.session_state.get(key))
    if st.session_state.get(f"read {name}", [None])[0] != wanted:
        try:
            found = read_with_truths(uploads, wanted[1])
        except InputError as error:
            found = DocumentSet([], {}, [str(error)])
        st.session_state[f"read {name}"] = (wanted, found)
    found = st.session_state[f"read {name}"][1]
    for problem in found.problems[:MOST_PROBLEMS]:
        literal.notice(problem, "warning" if found.documents else "error")
    if others := found.problems[MOST_PROBLEMS:]:
        with st.expander(f"And {len(others):,} more"):
            literal.notes(others)
    if not found.documents and not found.problems:
        literal.notice(f"There is no document among these files. Give {DOCUMENT_TITLES}.", "error")
    with st.expander("Check the text that was read"):
        if found.documents:
            names = distinct_labels(document.name for document in found.documents)
            document = found.documents[names.index(st.selectbox("Document", names)) if len(names) > 1 else 0]
            facts = [document.format, document.encoding, f"{len(document.text):,} characters"]
            literal.notes([f"{document.name}: {', '.join(filter(None, facts))}.", *document.notes])
            st.container(height=200).text(document.text[:10_000])
        encoding_choice(key)
    return found if found.documents else None


def show_form() -> None:
    st.title("Where does the writer change?", anchor=False)
    literal.line(
        "Give textad one document, or a whole class's. It shows which passages read differently.", "lead"
    )
    formats = f"{DOCUMENT_TITLES}, also zipped. Add NAME.truth files to compare with known borders."
    documents = documents_input("documents", "Your documents", formats, "Paste the document's text")
    preferred = st.session_state.get(PREFERRED, BreachSettings(encoder=operator_encoders()[0]))
    lenses = list(LENSES)
    lens = st.radio(
        "Look for",
        lenses,
        lenses.index(preferred.lens),
        lambda name: LENSES[name].label,
        captions=[lens.caption for lens in LENSES.values()],
        horizontal=True,
    )
    with st.expander("Advanced"):
        encoder = encoder_choice("document encoder", default=preferred.encoder, for_documents=True)
        st.caption(
            "The paper's encoder is skip-thoughts. Training one takes minutes, and a few books' worth of text."
        )
        train = st.button("Train a skip-thought encoder on these documents", disabled=documents is None)
    adopted_notice(BreachSettings(lens, encoder))
    with st.container(horizontal=True):
        go = st.button("Analyse", type="primary", disabled=documents is None, icon=":material/search:")
        sample = documents is None and st.button("Try the sample", type="tertiary")
        sample_class = documents is None and st.button("Try a sample class", type="tertiary")
    if sample:
        open_sample_document()
    if sample_class:
        open_sample_class()
    if documents and train:
        start(skip_thoughts_request(documents))
    if documents and go:
        analyse(documents, BreachSettings(lens, encoder))
