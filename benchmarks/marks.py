"""What a mark costs with 100,000 stored: saving it, and reading all the marks again as the page does.

python -m benchmarks.marks
"""

import os
import time
from statistics import median

from textad.files import scratch_folder
from textad.store.review import MARK, ReviewLog

STORED, TIMED = 100_000, 200


def main() -> None:
    with scratch_folder() as folder:
        os.environ["TEXTAD_HOME"] = str(folder)
        log = ReviewLog(folder / "review.sqlite")
        for start in range(0, STORED, 100):
            log.record(MARK, dict.fromkeys(range(start, start + 100), "fine"))
        steps = {
            "a mark": lambda row: log.record(MARK, {row: "real problem"}),
            "an undo": lambda row: log.set_undone(log.actions(1, standing=True)[0].id),
        }
        for name, step in steps.items():
            times = []
            for row in range(0, STORED, STORED // TIMED):
                started = time.perf_counter()
                step(row)
                log.values(MARK)
                times.append(1000 * (time.perf_counter() - started))
            print(f"{name}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
