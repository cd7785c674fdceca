"""Data sets with their runs, and the queue."""

import streamlit as st

from textad.ui.navigation import enter
from textad.ui.run_list import show_runs

enter()
st.title("Runs", anchor=False)
show_runs()
