"""Where in a document the writer changes."""
