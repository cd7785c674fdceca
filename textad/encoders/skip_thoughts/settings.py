"""The size of a skip-thought model and of its training."""

from dataclasses import dataclass, fields

from textad.errors import InputError


@dataclass(frozen=True)
class SkipThoughtSettings:
    word_width: int = 96
    sentence_width: int = 192  # of uni; bi has half of it each way, and combined has twice as much
    decoder_width: int = 64
    vocabulary_size: int = 20_000
    batch_size: int = 64
    epochs: int | None = None  # None: ten passes over the text, or `max_steps` if that is fewer
    max_steps: int = 1000
    seed: int = 0

    def __post_init__(self) -> None:
        least = {"seed": 0, "sentence_width": 2, "decoder_width": 4, "vocabulary_size": 10}
        for field in fields(self):
            value, lowest = getattr(self, field.name), least.get(field.name, 1)
            if field.name == "epochs" and value is None:
                continue
            if not isinstance(value, int) or not lowest <= value < 2**32:
                raise InputError(
                    f"{field.name} is {value!r}. Set it to a whole number from {lowest} to {2**32 - 1:,}."
                )

    def steps(self, batches_per_epoch: int) -> int:
        if self.epochs is None:
            return min(10 * batches_per_epoch, self.max_steps)
        return self.epochs * batches_per_epoch
