"""From passages to vectors: by the model, or by its student where a corpus is too large for that."""
