"""What tells two passages apart."""

from textad.breach.evidence.border import BorderEvidence, border_evidence

__all__ = ["BorderEvidence", "border_evidence"]
