"""A finished evaluation."""

from dataclasses import dataclass, replace

import streamlit as st

from textad.breach.analysis import BreachSettings
from textad.evaluation.one_class import OneClassResult
from textad.evaluation.threshold_curves import Curve, CurvesResult
from textad.store.adopted import adopt_threshold, adopted_threshold
from textad.store.evaluation_runs import open_evaluation
from textad.store.run import Run
from textad.ui import literal
from textad.ui.document.form import PREFERRED
from textad.ui.document.view import DocumentView
from textad.ui.downloads import format_choice, table_download
from textad.ui.navigation import open_run
from textad.ui.run_status import header
from textad.ui.view_state import ViewState, forget_views
from textad.ui.visitors import workspace
from textad.view import TableFormat, View
from textad.views import evaluation_tables as tables
from textad.views.evaluation_figures import roc_figure, threshold_figure
from textad.wording import counted


@dataclass(frozen=True)
class EvaluationView(View):
    chosen: int | None = None  # a normal class, or a curve
    format: TableFormat = "csv"


def _state(run: Run, choices: int) -> ViewState[EvaluationView]:
    return ViewState(
        run.id,
        EvaluationView(),
        lambda view: view if view.chosen in range(choices) else replace(view, chosen=None),
    )


def _one_class(run: Run, result: OneClassResult) -> None:
    outcomes, contexts = tables.outcome_table(result), tables.context_table(result)
    classes = list(outcomes["normal class"].unique())
    state, settings = _state(run, len(classes)), tables.settings_of(run.request.settings)
    means = outcomes.groupby("method")["AUROC"].mean()
    header(
        f"{means.idxmax()} ranks best, with AUROC {means.max():.1f}",
        run.name or run.data_set.name_of() or result.name,
        "evaluate",
        run,
    )
    literal.notes([tables.settings_line(settings), *result.notes, tables.LABELS_USED])
    st.subheader("AUROC in %", anchor=False)
    st.dataframe(tables.auroc_table(result).round(1), hide_index=True, placeholder="")
    state.choice("Normal class", "chosen", dict(enumerate(classes)), state.view.chosen or 0, width=320)
    normal = classes[state.view.chosen or 0]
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
        file_format = format_choice(state)
        table_download("AUROC table", "auroc", file_format, lambda: tables.auroc_table(result))
        table_download("All figures", "figures", file_format, lambda: outcomes.assign(**settings))
        if len(contexts):
            table_download("Contexts", "contexts", file_format, lambda: contexts)


def _adopt(settings: BreachSettings, threshold: float | None) -> None:
    adopt_threshold(workspace(), settings, threshold)
    forget_views(DocumentView)  # or a threshold set there earlier would outlast this one


def _adopting(curve: Curve) -> None:
    settings, threshold = BreachSettings(curve.lens, curve.encoder), curve.best_threshold
    if (adopted := adopted_threshold(workspace(), settings)) != threshold:
        instead = "" if adopted is None else f", instead of {adopted:g}"
        st.button(
            f"Use {threshold:g} on the Document page{instead}",
            type="primary",
            on_click=_adopt,
            args=(settings, threshold),
        )
        return
    literal.notice(
        f"Adopted. With {tables.curve_name(curve)}, the Document page and Runs now use the threshold {threshold:g}, "
        "for earlier runs too."
    )
    with st.container(horizontal=True):
        check = st.button("Check documents with it", type="primary")
        st.button("Go back to the default", on_click=_adopt, args=(settings, None))
    if check:
        st.session_state[PREFERRED] = settings
        open_run("document", None)


def _curves(run: Run, result: CurvesResult) -> None:
    state, best = _state(run, len(result.curves)), result.best_curve
    answer = f"Best WinF {best.best_metrics.win_f:.2f}: {tables.curve_name(best)}"
    header(
        answer,
        f"{run.title}: {counted(result.documents, 'document')} with known borders",
        "evaluate",
        run,
    )
    compared = f"Lenses and encoders: {'; '.join(map(tables.curve_name, result.curves))}."
    literal.notes(
        [
            compared,
            *result.notes,
            tables.THRESHOLD_TUNED,
            "WinF alone rewards guessing: check the false alarms too.",
        ]
    )
    st.dataframe(tables.best_table(result).round(3), hide_index=True, placeholder="")
    number = result.curves.index(best) if state.view.chosen is None else state.view.chosen
    state.choice(
        "Lens and encoder",
        "chosen",
        dict(enumerate(map(tables.curve_name, result.curves))),
        number,
        width=420,
    )
    with st.container():
        _adopting(result.curves[number])
    literal.chart(threshold_figure(result.curves[number], result.baselines), "curve")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        file_format = format_choice(state)
        table_download("Best thresholds", "best-thresholds", file_format, lambda: tables.best_table(result))
        table_download("All curves", "curves", file_format, lambda: tables.curve_table(result))


def show_results(run: Run) -> None:
    result = open_evaluation(run)
    if isinstance(result, CurvesResult):
        _curves(run, result)
    else:
        _one_class(run, result)
