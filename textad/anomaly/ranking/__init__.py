"""How unusual each text is, and where to draw the line."""
