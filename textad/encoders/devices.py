"""The GPU, if this machine has one that works."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from textad.notes import Note, Surface


@dataclass(frozen=True)
class GpuUnusable(Note, kind="gpu_unusable"):
    reason: str

    @classmethod
    def from_error(cls, error: Exception) -> "GpuUnusable":
        return cls(str(error).strip().partition("\n")[0])

    def worded(self, surface: Surface) -> str:
        return (
            f"This computer's GPU could not be used ({self.reason}), so the work was done on the processor, "
            "which is slower. docs/install.md says how to set a GPU up."
        )


@cache
def _tried_gpu() -> str | GpuUnusable | None:
    if version("torch").endswith("+cpu"):  # encoding need not wait for the import
        return None
    import torch

    device = torch.accelerator.current_accelerator(check_available=True)
    if device is None:
        # The count comes from the driver's own library, which answers even where CUDA can't start.
        return GpuUnusable("its driver doesn't suit this PyTorch") if torch.cuda.device_count() else None
    try:
        # A card that is too old for this build, or is full, is still reported as available.
        square = torch.ones(8, 8, device=device)
        (square @ square).cpu()
    except (RuntimeError, AssertionError) as error:
        return GpuUnusable.from_error(error)
    return device.type


def gpu() -> str | None:
    """torch's name for this machine's GPU, if it has one that computes."""
    found = _tried_gpu()
    return found if isinstance(found, str) else None


def gpu_notes() -> tuple[Note, ...]:
    found = _tried_gpu()
    return (found,) if isinstance(found, GpuUnusable) else ()
