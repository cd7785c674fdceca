"""Named finders, and the one ordered list of what they find."""
