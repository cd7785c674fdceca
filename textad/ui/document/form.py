"""Starting a document run."""

from typing import NoReturn

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.errors import InputError
from textad.evaluation.truths import DocumentSet, read_with_truths
from textad.runs import jobs
from textad.runs.document_runs import documents_request
from textad.runs.execution import run_here
from textad.runs.skip_thought_runs import skip_thoughts_request
from textad.ui import literal
from textad.ui.encoder_choice import encoder_choice
from textad.ui.navigation import open_run
from textad.ui.run_status import start
from textad.ui.samples import open_sample_document
from textad.ui.uploads import encoding_choice, take_input
from textad.ui.visitors import check_encoder, operator_encoders, workspace

LENS_LABELS = {"style": "Writing style", "any": "Style or subject", "outliers": "Outlying sentences"}
LENS_CAPTIONS = (
    "Changes of writer, as blind to subject as it can be.",
    "Any change, also inside a paragraph.",
    "Safin and Kuznetsova's method, as published.",
)
PREFERRED = "preferred document settings"
# Up to here a document takes seconds with the model already loaded, less than starting a worker would.
SHORT_CHARACTERS = 30_000


def analyse(documents: DocumentSet, settings: BreachSettings) -> NoReturn:
    check_encoder(settings.encoder)
    request = documents_request(documents, settings)
    long = sum(len(document.text) for document in documents.documents) > SHORT_CHARACTERS
    # Other encoders may mean a download of gigabytes, which must be possible to cancel.
    if long or settings.encoder not in operator_encoders() or jobs.is_finished(workspace(), request.id):
        start(request)
    bar = st.progress(0.0, "Starting")

    def progress(stage: str, done: float, total: float, loss: float | None = None) -> None:
        bar.progress(min(done / max(total, 1), 1.0), stage)

    open_run("document", run_here(workspace(), request, progress))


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
    for problem in found.problems[:10]:
        literal.notice(problem, "warning" if found.documents else "error")
    if not found.documents and not found.problems:
        literal.notice(
            "There is no document among these files. Give TXT, Markdown, HTML, DOCX or PDF.", "error"
        )
    with st.expander("Check the text that was read"):
        if found.documents:
            names = [document.name for document in found.documents]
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
    formats = (
        "TXT, Markdown, HTML, DOCX or PDF, also zipped. Add NAME.truth files to compare with known borders."
    )
    documents = documents_input("documents", "Your documents", formats, "Paste the document's text")
    preferred = st.session_state.get(PREFERRED, BreachSettings(encoder=operator_encoders()[0]))
    lenses = list(LENS_LABELS)
    lens = st.radio(
        "Look for",
        lenses,
        lenses.index(preferred.lens),
        LENS_LABELS.__getitem__,
        captions=LENS_CAPTIONS,
        horizontal=True,
    )
    with st.expander("Advanced"):
        encoder = encoder_choice("document encoder", default=preferred.encoder, for_documents=True)
        st.caption(
            "The paper's encoder is skip-thoughts. Training one takes minutes, and a few books' worth of text."
        )
        train = st.button("Train a skip-thought encoder on these documents", disabled=documents is None)
    with st.container(horizontal=True):
        go = st.button("Analyse", type="primary", disabled=documents is None, icon=":material/search:")
        sample = documents is None and st.button("Try the sample", type="tertiary")
    if sample:
        open_sample_document()
    if documents and train:
        start(skip_thoughts_request(documents))
    if documents and go:
        analyse(documents, BreachSettings(lens, encoder))
