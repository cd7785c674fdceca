"""Lines that a program wrote from a few templates, as in a log.

drain3 is not used: it merges a lone "backup of disk 3 failed" into the many "backup of disk 3 succeeded",
and that lone line is what is sought here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from textad.hashing import text_hash
from textad.text.words import Span

Template = tuple[str, ...]

SLOT = "*"
LONGEST_LINE = 400  # characters, in the typical line
FEWEST_ROWS, FEWEST_TEMPLATES = 50, 2
COMMON_ROWS, TEMPLATED_SHARE, VARYING_SHARE = 5, 0.8, 0.3
SLOT_VALUES, FEWEST_FIXED_WORDS, MOST_WORD_SLOTS = 5, 3, 2
_TOKEN = re.compile(r"[^\s=,;()\[\]{}\"\x80-\U0010ffff]+|[^\x00-\x7f]+")
_VALUE = re.compile(r"\d|\w@\w|^/.*/")  # numbers and identifiers, addresses, paths


def _masked(line: str) -> Template:
    return tuple(SLOT if _VALUE.search(token) else token for token in _TOKEN.findall(line))


def _hash(template: Template) -> str:
    return text_hash("\n".join(template))


def _with_slots(tokens: Template, slots: Sequence[int]) -> Template:
    return tuple(SLOT if place in slots else token for place, token in enumerate(tokens))


def _widened(templates: Sequence[Template]) -> dict[Template, Template]:
    """Where many templates differ in one word alone, such as a user's name, that word is a value too."""
    variants: dict[Template, list[Template]] = defaultdict(list)
    for template in templates:
        fixed = [place for place, token in enumerate(template) if token != SLOT]
        # The first word is left alone: it is the level, or the name of the event.
        for place in fixed[1:] if len(fixed) > FEWEST_FIXED_WORDS else ():
            variants[_with_slots(template, [place])].append(template)
    ordered = sorted(variants.items(), key=lambda item: len(item[1]))
    return {narrow: wide for wide, found in ordered if len(found) >= SLOT_VALUES for narrow in found}


@dataclass(frozen=True)
class Templates:
    patterns: tuple[str, ...] = ()  # the templates' hashes; none if the texts aren't templated
    shapes: tuple[tuple[int, tuple[int, ...]], ...] = ()  # their lengths, each with the places of the slots

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.patterns)

    @cached_property
    def _slots_by_length(self) -> dict[int, list[tuple[int, ...]]]:
        slots: dict[int, set[tuple[int, ...]]] = defaultdict(set)
        for length, places in self.shapes:
            slots[length].add(places)
        return {length: sorted(found, key=lambda one: (len(one), one)) for length, found in slots.items()}

    def _template(self, tokens: Template) -> Template:
        if _hash(tokens) in self._known:
            return tokens
        widened = (_with_slots(tokens, slots) for slots in self._slots_by_length.get(len(tokens), ()))
        return next((template for template in widened if _hash(template) in self._known), tokens)

    def values(self, line: str) -> list[Span]:
        """Where the line has what varies between the lines of its template."""
        if not self.patterns:
            return []
        tokens = zip(_TOKEN.finditer(line), self._template(_masked(line)), strict=True)
        return [match.span() for match, token in tokens if token == SLOT]

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Templates":
        """`lines` include their duplicates."""
        if len(lines) < FEWEST_ROWS or median(map(len, lines)) > LONGEST_LINE:
            return cls()
        if sum(bool(_VALUE.search(line)) for line in lines) < VARYING_SHARE * len(lines):
            return cls()
        counts = Counter(map(_masked, lines))
        for _ in range(MOST_WORD_SLOTS):
            for narrow, wide in _widened([one for one in counts if len(one) <= LONGEST_LINE // 8]).items():
                counts[wide] += counts.pop(narrow)
        common = sum(count for count in counts.values() if count >= COMMON_ROWS)
        if common < TEMPLATED_SHARE * len(lines) or len(counts) < FEWEST_TEMPLATES:
            return cls()
        shapes = {(len(one), tuple(at for at, token in enumerate(one) if token == SLOT)) for one in counts}
        return cls(tuple(sorted(map(_hash, counts))), tuple(sorted(shapes)))
