"""Train skip-thoughts on the books, then print the paper's tuning curves on PAN 2017's training set.

python -m benchmarks.skip_thought_curves DATA
"""

import pandas as pd

from benchmarks.corpora import arguments
from textad.breach.analysis import BreachSettings
from textad.encoders.base import DEFAULT_ENCODER
from textad.encoders.skip_thoughts import VARIANTS, train_skip_thoughts
from textad.evaluation.threshold_curves import evaluate_thresholds
from textad.evaluation.truths import read_with_truths
from textad.views.evaluation_tables import best_table, curve_table


def main() -> None:
    given = arguments(__doc__)
    model = given.cache / "books.skipthoughts"
    if not model.exists():
        paragraphs = pd.read_parquet(given.data / "books.parquet").sort_values("position")
        train_skip_thoughts(paragraphs.groupby("book")["text"].agg("\n\n".join).tolist(), model)
    found = read_with_truths(given.data / "pan17_train").labelled()
    encoders = [*(f"{model}:{variant}" for variant in VARIANTS), DEFAULT_ENCODER]
    truths = [found.truths[document.name] for document in found.documents]
    result = evaluate_thresholds(
        found.documents, truths, [BreachSettings("outliers", name) for name in encoders]
    )
    for table in (curve_table(result), best_table(result)):
        print(table.round(3).to_string(index=False))


if __name__ == "__main__":
    main()
