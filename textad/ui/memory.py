"""Widget values that outlast a reload or a switch of pages, for as long as the server runs."""

from collections.abc import Callable
from typing import Any

import streamlit as st


@st.cache_resource(max_entries=500, show_spinner=False)
def values_for(scope: str) -> dict[str, Any]:
    return {}


class Memory:
    def __init__(self, scope: object) -> None:
        """`scope` names a run's folder, so visitors don't share values."""
        self._scope = str(scope)
        self.values = values_for(self._scope)

    def key(self, name: str) -> str:
        # Keys show in the page's class names, so the folder's path stays out of them.
        return f"{name}-{abs(hash(self._scope))}"

    def set(self, name: str, value: Any) -> None:
        """For callbacks, which run before the widget does."""
        self.values[name] = st.session_state[self.key(name)] = value

    def widget(
        self, name: str, default: Any, widget: Callable[..., Any], *arguments: Any, **options: Any
    ) -> Any:
        if self.key(name) not in st.session_state:
            st.session_state[self.key(name)] = self.values.get(name, default)
        self.values[name] = widget(*arguments, key=self.key(name), **options)
        return self.values[name]
