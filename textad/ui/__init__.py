"""Shared widgets: the only part of the package that imports streamlit."""
