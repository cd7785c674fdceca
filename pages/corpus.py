"""Which texts of a corpus don't belong."""

from textad.ui.corpus.form import show_form
from textad.ui.corpus.results import show_results
from textad.ui.navigation import enter
from textad.ui.run_status import form_or_run

enter()
form_or_run("corpus", show_form, show_results)
