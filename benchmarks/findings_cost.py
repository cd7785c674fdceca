"""What the finders add to the processor time and the peak memory of `textad score`, each a whole process.

python -m benchmarks.findings_cost DATA [--parts 10000 100000]

It uses the `corpus` encoder. The finders cost the same with any other, so with a slower one their share is less.
"""

import tempfile
from pathlib import Path

import psutil

from benchmarks.corpora import arguments
from benchmarks.timing import posts, python

WITHOUT_FINDERS = """
from textad.anomaly.findings import judging
from textad.anomaly.preparing.trimming import Trimming
judging.CURRENT = ()
Trimming.of = lambda rows, ignore: Trimming()
"""
COMMAND = "from textad.cli import main; main()"


def cost(program: str, source: Path) -> tuple[float, float]:
    before = psutil.Process().cpu_times()
    out = source.with_name("out.parquet")
    megabytes = python("-c", program, "score", source, "--out", out, "--encoder", "corpus").megabytes
    after = psutil.Process().cpu_times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system,
        megabytes,
    )


def main() -> None:
    given = arguments(__doc__, ("10000", "100000"))
    for count in map(int, given.parts):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "posts.parquet"
            posts(given.data, count)[["text"]].to_parquet(source)
            without, with_finders = cost(WITHOUT_FINDERS + COMMAND, source), cost(COMMAND, source)
        for unit, before, after in zip(("s", "MB"), without, with_finders, strict=True):
            print(
                f"{count:,} posts: {before:,.0f} to {after:,.0f} {unit}, {after / before - 1:+.0%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
