"""The Document page's parts."""
