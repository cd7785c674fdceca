"""python -m benchmarks.breaches {accuracy,fit,speed} DATA_FOLDER"""

import argparse
from pathlib import Path

from textad.breach.analysis import LENSES, BreachSettings
from textad.files import home

from .speed import speed_lines


def _measure(folder: Path, cache: Path, save: bool) -> None:
    # Imported late so that scikit-learn is no part of the memory that `speed` reports.
    from .accuracy import TABLES
    from .data import Data
    from .features import FeatureCache
    from .fit import Fit

    fit = Fit(Data(folder), FeatureCache(cache))
    if save:
        fit.save()
    for title, table in TABLES.items():
        print(f"\n{title}\n{table(fit).round(3).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.breaches")
    modes = "accuracy: fit and validate; fit: also rewrite textad/breach/fitted; speed: time one lens"
    parser.add_argument("mode", choices=["accuracy", "fit", "speed"], help=modes)
    parser.add_argument("data", type=Path, help="the folder with books.parquet, pan17_train and the rest")
    parser.add_argument("--cache", type=Path, default=home() / "benchmark", help="for sentence features")
    parser.add_argument("--lens", choices=list(LENSES), default="style", help="for speed")
    arguments = parser.parse_args()
    if arguments.mode == "speed":
        for line in speed_lines(arguments.data, BreachSettings(arguments.lens)):
            print(line, flush=True)
    else:
        _measure(arguments.data, arguments.cache, save=arguments.mode == "fit")


if __name__ == "__main__":
    main()
