"""Who is visiting, and what they may use. On loopback there is one user, who may name any file or model."""

import os
import re
import secrets

import streamlit as st

from textad.errors import InputError
from textad.hosting import is_loopback, listed
from textad.store.workspace import Workspace
from textad.ui.browser import run_script

COOKIE = "textad_visitor"
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


def is_shared() -> bool:
    behind_proxy = os.environ.get("TEXTAD_USER_HEADER") or os.environ.get("TEXTAD_SHARED", "0") not in (
        "",
        "0",
    )
    return bool(behind_proxy) or not is_loopback(st.get_option("server.address"))


def identify() -> None:
    if not is_shared():
        st.session_state["visitor"] = None
    elif header := os.environ.get("TEXTAD_USER_HEADER"):
        if not (user := st.context.headers.get(header)):
            raise InputError("You are not logged in. Open textad through its login page.")
        st.session_state["visitor"] = f"user {user}"
    else:
        sent = st.context.cookies.get(COOKIE, "")
        known = sent if re.fullmatch(r"[0-9a-f]{48}", sent) else None
        fresh = st.session_state.setdefault("fresh secret", secrets.token_hex(24))
        run_script("visitor.js", name=COOKIE, fresh=fresh, known=known, seconds=COOKIE_SECONDS)
        if known is None:  # only a secret that the browser has sent back is the same in all its tabs
            st.caption(
                "Opening textad. If nothing happens, allow cookies: they keep your runs apart from others'."
            )
            st.stop()
        st.session_state["visitor"] = known


def workspace() -> Workspace:
    return Workspace.of(st.session_state["visitor"])


def operator_encoders() -> list[str]:
    from textad.encoders.base import CORPUS_ENCODER, DEFAULT_ENCODER, MULTILINGUAL_ENCODER

    chosen = listed("TEXTAD_ENCODERS") or [DEFAULT_ENCODER, MULTILINGUAL_ENCODER]
    return list(dict.fromkeys([*chosen, CORPUS_ENCODER]))


def check_encoder(name: str) -> str:
    """Applied to whatever a browser sends or an uploaded detector names, whichever choices were on offer."""
    from textad.store.skip_thought_runs import trained_encoders

    if is_shared() and name not in operator_encoders() and name not in trained_encoders(workspace()):
        raise InputError(
            f"This server doesn't offer the encoder {name}. Choose from its list, or ask its operator."
        )
    return name
