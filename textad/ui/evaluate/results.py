"""A finished evaluation."""

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.evaluation.one_class import OneClassResult
from textad.evaluation.threshold_curves import CurvesResult
from textad.runs.adopted import adopt_threshold
from textad.runs.evaluation_runs import open_evaluation
from textad.runs.store import Run
from textad.ui import literal
from textad.ui.document.form import PREFERRED
from textad.ui.downloads import format_choice, table_download
from textad.ui.navigation import open_run
from textad.ui.run_status import header
from textad.ui.visitors import workspace
from textad.views import evaluation_tables as tables
from textad.views.evaluation_figures import roc_figure, threshold_figure


def _one_class(result: OneClassResult) -> None:
    outcomes, contexts = tables.outcome_table(result), tables.context_table(result)
    means = outcomes.groupby("method")["AUROC"].mean()
    header(f"{means.idxmax()} ranks best, with AUROC {means.max():.1f}", result.name, "evaluate")
    literal.notes([*result.notes, tables.LABELS_USED])
    st.subheader("AUROC in %", anchor=False)
    st.dataframe(tables.auroc_table(result).round(1), hide_index=True, placeholder="")
    normal = st.selectbox("Normal class", outcomes["normal class"].unique(), width=320)
    left, right = st.columns([3, 2], gap="large")
    with left:
        literal.chart(roc_figure([outcome for outcome in result.outcomes if outcome.normal == normal]), "roc")
    own = outcomes[outcomes["normal class"] == normal].drop(columns="normal class")
    right.dataframe(own.round({"AUROC": 1, "average precision": 3}), hide_index=True)
    if len(contexts):
        st.subheader("Each context alone", anchor=False)
        own = contexts[contexts["normal class"] == normal].drop(columns="normal class")
        st.dataframe(
            own.round(1),
            hide_index=True,
            column_config={"top words": st.column_config.TextColumn(width="large")},
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = format_choice()
        table_download("AUROC table", "auroc", file_format, lambda: tables.auroc_table(result))
        table_download("All figures", "figures", file_format, lambda: outcomes)
        if len(contexts):
            table_download("Contexts", "contexts", file_format, lambda: contexts)


def _curves(result: CurvesResult) -> None:
    best = max(range(len(result.curves)), key=lambda at: result.curves[at].metrics[result.curves[at].best][3])
    winner = result.curves[best]
    answer = f"Best WinF {winner.metrics[winner.best][3]:.2f}: {tables.curve_name(winner)}"
    header(answer, f"{result.documents:,} documents with known borders", "evaluate")
    literal.notes(
        [*result.notes, tables.THRESHOLD_TUNED, "WinF alone rewards guessing: check the false alarms too."]
    )
    st.dataframe(tables.best_table(result).round(3), hide_index=True, placeholder="")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [tables.curve_name(curve) for curve in result.curves]
        curve = result.curves[st.selectbox("Lens and encoder", range(len(names)), best, names.__getitem__)]
        threshold = curve.thresholds[curve.best]
        adopt = st.button(f"Use {threshold:g} on the Document page", type="primary")
    if adopt:
        settings = st.session_state[PREFERRED] = BreachSettings(curve.lens, curve.encoder)
        adopt_threshold(workspace(), settings, threshold)
        open_run("document", None)
    literal.chart(threshold_figure(curve, result.baselines), "curve")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = format_choice()
        table_download("Best thresholds", "best-thresholds", file_format, lambda: tables.best_table(result))
        table_download("All curves", "curves", file_format, lambda: tables.curve_table(result))


def show_results(run: Run) -> None:
    result = open_evaluation(run)
    if isinstance(result, CurvesResult):
        _curves(result)
    else:
        _one_class(result)
