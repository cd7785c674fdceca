"""The main table of a stored run, as its page exports it at the default view."""

import pandas as pd

from textad.errors import InputError
from textad.store.run import Run
from textad.store.workspace import Workspace


def _corpus(run: Run) -> pd.DataFrame:
    from textad.store.corpus_review import reviewed
    from textad.store.corpus_runs import open_corpus_run

    return reviewed(open_corpus_run(run)).table()


def _documents(run: Run) -> pd.DataFrame:
    from textad.breach.verdict import decide
    from textad.store.adopted import adopted_threshold
    from textad.store.document_runs import open_document_run
    from textad.views.class_table import class_table

    result = open_document_run(run)
    threshold = adopted_threshold(Workspace(run.folder.parents[1]), result.settings)
    return class_table(result, [decide(analysis, threshold) for analysis in result.analyses])


def _evaluation(run: Run) -> pd.DataFrame:
    from textad.evaluation.threshold_curves import CurvesResult
    from textad.store.evaluation_runs import open_evaluation
    from textad.views.evaluation_tables import best_table, outcome_table

    result = open_evaluation(run)
    return best_table(result) if isinstance(result, CurvesResult) else outcome_table(result)


def run_table(run: Run) -> pd.DataFrame:
    table_of = {"corpus": _corpus, "documents": _documents, "evaluation": _evaluation}.get(
        run.manifest()["kind"]
    )
    if table_of is None:
        raise InputError("That run trained an encoder, and has no table. Download the encoder from its page.")
    return table_of(run)
