"""Page set-up and navigation."""

from textad.ui.navigation import run_app

run_app()
