"""Measuring the methods against labels."""

from textad.ui.evaluate.form import show_form
from textad.ui.evaluate.results import show_results
from textad.ui.navigation import enter
from textad.ui.run_status import form_or_run

enter()
form_or_run("evaluate", show_form, show_results)
