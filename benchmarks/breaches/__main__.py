"""python -m benchmarks.breaches {accuracy,fit,speed} DATA_FOLDER"""

import argparse
from pathlib import Path

from textad.breach.analysis import BreachSettings
from textad.breach.features.space import fitted_space
from textad.breach.fitted_parts import FOLDER
from textad.breach.lenses import DEFAULT_LENS, LENSES
from textad.files import home

from .speed import speed_lines


def _measure(arguments: argparse.Namespace) -> None:
    # Imported late so that scikit-learn is no part of the memory that `speed` reports.
    from threadpoolctl import threadpool_limits

    from .accuracy import STYLE_TABLES, TABLES
    from .data import Data
    from .features import FeatureCache
    from .fit import Fit, save

    fit = Fit(Data(arguments.data, arguments.share), FeatureCache(arguments.cache))
    # A sum's last bits depend on how many threads share it. Encoding has its own, and still uses every core.
    with threadpool_limits(1):
        if arguments.mode == "fit":
            save(fit.style_parts(fitted_space()) if arguments.style_only else fit.parts(), arguments.out)
        tables = STYLE_TABLES if arguments.style_only else TABLES
        for title, table in tables.items() if arguments.share == 1 else ():
            print(f"\n{title}\n{table(fit).round(3).to_string()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.breaches")
    modes = "accuracy: fit and validate; fit: also write the fitted files; speed: time one lens"
    parser.add_argument("mode", choices=["accuracy", "fit", "speed"], help=modes)
    parser.add_argument("data", type=Path, help="the folder with books.parquet, pan17_train and the rest")
    parser.add_argument("--cache", type=Path, default=home() / "benchmark", help="for sentence features")
    parser.add_argument("--out", type=Path, default=FOLDER, help="for fit; default: the package's own")
    parser.add_argument("--share", type=float, default=1.0, help="of the data, to try out a fit; no tables")
    parser.add_argument("--style-only", action="store_true", help="keep the style space and the other lenses")
    parser.add_argument("--lens", choices=list(LENSES), default=DEFAULT_LENS, help="for speed")
    arguments = parser.parse_args()
    if arguments.share != 1 and (arguments.mode != "fit" or arguments.out == FOLDER):
        parser.error("--share is for fit, and needs --out, so that a trial never ships")
    if arguments.mode == "speed":
        for line in speed_lines(arguments.data, BreachSettings(arguments.lens)):
            print(line, flush=True)
    else:
        _measure(arguments)


if __name__ == "__main__":
    main()
