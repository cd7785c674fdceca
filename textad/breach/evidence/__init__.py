"""What tells two passages apart."""

from textad.breach.evidence.border import Evidence, border_evidence

__all__ = ["Evidence", "border_evidence"]
