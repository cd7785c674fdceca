"""Where in a document the writer changes."""

from textad.ui.document.form import show_form
from textad.ui.document.results import show_results
from textad.ui.navigation import enter
from textad.ui.run_status import form_or_run

enter()
form_or_run("document", show_form, show_results)
