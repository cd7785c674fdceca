"""A browser tab's view of one run. Widgets are drawn from it, and change it only when a person moves them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textad.view import View
from textad.wording import distinct_labels

Shown = TypeVar("Shown", bound=View)
Changes = Callable[[Any], Mapping[str, Any]]


def _slot(run_id: str) -> str:
    return f"view {run_id}"


def held_view(run_id: str, default: Shown) -> Shown:
    """How this tab last saw the run."""
    return st.session_state.get(_slot(run_id)) or default


def hold_view(run_id: str, view: View | None) -> None:
    st.session_state[_slot(run_id)] = view


def forget_views(kind: type[View]) -> None:
    for key in [key for key, value in st.session_state.items() if isinstance(value, kind)]:
        del st.session_state[key]


def query_of(run_id: str) -> dict[str, str]:
    return {"run": run_id} | held_view(run_id, View()).query()


def keep_address(run_id: str) -> None:
    """For callbacks: put right a URL that a quick second click has outrun."""
    if st.query_params.to_dict() != (query := query_of(run_id)):
        st.query_params.from_dict(query)


def _comparable(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return tuple(map(_comparable, value))
    return round(value, 8) if isinstance(value, float) else value


class ViewState(Generic[Shown]):
    def __init__(self, run_id: str, default: Shown, settled: Callable[[Shown], Shown]) -> None:
        """`settled` drops what the run doesn't have, such as a border that a new threshold took away."""
        self._run_id, self._default = run_id, default
        self._show(settled(self.view.at(st.query_params.to_dict())))

    @property
    def view(self) -> Shown:
        return held_view(self._run_id, self._default)

    def _show(self, view: Shown) -> None:
        hold_view(self._run_id, view)
        keep_address(self._run_id)

    def change(self, **changes: Any) -> None:
        """For callbacks. With no changes it still puts right a URL that a quick second click has outrun."""
        self._show(self.view.changed(**changes))

    def button(self, label: str, changes: Mapping[str, Any], **options: Any) -> None:
        st.button(label, on_click=self.change, kwargs=dict(changes), **options)

    def bound(self, name: str, value: Any, changes: Changes | None = None) -> dict[str, Any]:
        """A widget's `key` and `on_change`. Pass it `value` too: one in a closed popover starts from that.

        `changes` turns the widget's new value into fields of the view; by default it is the field `name`.
        """
        renewals = st.session_state.setdefault("widget renewals", Counter())
        stem = f"{name}-{self._run_id}"
        if _comparable(st.session_state.get(f"{stem}-{renewals[stem]}", value)) != _comparable(value):
            renewals[stem] += 1  # the view moved without the widget, so a new one takes its place
        key = f"{stem}-{renewals[stem]}"

        def moved() -> None:
            new = st.session_state[key]
            self.change(**changes(new) if changes else {name: new})

        return {"key": key, "on_change": moved}

    def tabs(self, name: str, labels: list[str]) -> DeltaGenerator:
        """Returns the open one."""
        value = getattr(self.view, name)
        binding = self.bound(name, value)
        # Another default makes other tabs, which would blink and lose the focus.
        first = f"first of {binding['key']}"
        if binding["key"] not in st.session_state:
            st.session_state[first] = value
        return st.tabs(labels, default=st.session_state[first], **binding)[labels.index(value)]

    def toggle(self, label: str, name: str, **options: Any) -> None:
        value = getattr(self.view, name)
        st.toggle(label, value, **self.bound(name, value), **options)

    def _options(
        self, name: str, labels: Mapping[Any, str], value: Any
    ) -> tuple[list[str], str | None, dict[str, Any]]:
        label_of = dict(zip(labels, distinct_labels(labels.values()), strict=True))
        value_of = {label: option for option, label in label_of.items()}

        def changes(label: str | None) -> dict[str, Any]:
            return {name: value_of[label]} if label in value_of else {}

        shown = label_of.get(getattr(self.view, name) if value is None else value)
        return list(value_of), shown, self.bound(name, shown, changes)

    def choice(
        self,
        label: str,
        name: str,
        labels: Mapping[Any, str],
        value: Any = None,
        widget: Callable[..., Any] = st.selectbox,
        **options: Any,
    ) -> None:
        """One of `labels`, for the field `name`. `value` is what to show where that field leaves it open."""
        choices, shown, binding = self._options(name, labels, value)
        widget(label, choices, None if shown is None else choices.index(shown), **binding, **options)

    def segments(self, label: str, name: str, labels: Mapping[Any, str], **options: Any) -> None:
        choices, shown, binding = self._options(name, labels, None)
        st.segmented_control(label, choices, default=shown, required=True, **binding, **options)

    def several(
        self,
        label: str,
        name: str,
        labels: Mapping[Any, str],
        chosen: Iterable[Any],
        changes: Changes,
        **options: Any,
    ) -> None:
        label_of = dict(zip(labels, distinct_labels(labels.values()), strict=True))
        value_of = {label: option for option, label in label_of.items()}
        shown = [label_of[option] for option in chosen]
        binding = self.bound(name, shown, lambda new: changes(tuple(value_of[label] for label in new)))
        st.multiselect(label, list(value_of), shown, **binding, **options)
