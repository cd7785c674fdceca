"""Older stored formats, brought up to the current ones as they are read. One file for each stored thing."""
