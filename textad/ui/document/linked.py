"""HTML in which a click on anything with a `data-sentence` or `data-border` selects that sentence."""

import streamlit as st

from textad.surrogates import encodable
from textad.ui.document.page import DocumentPage

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".ta-linked");
  if (root.shown !== data.html) root.innerHTML = root.shown = data.html;
  root.onclick = (event) => {
    const clicked = event.target.closest("[data-sentence], [data-border]");
    // A drag that selects words to copy is not a click.
    if (clicked && getSelection().isCollapsed)
      setTriggerValue("sentence", Number(clicked.dataset.sentence ?? clicked.dataset.border));
  };
  if (root.followed !== `${data.follow} ${data.chosen}`) {
    const target = root.querySelector(`[data-sentence="${data.follow}"]`);
    // The page moves only to a sentence that the reader has just chosen. Otherwise only the pane does.
    if (data.chosen && root.followed !== undefined) target?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    else if (target) root.scrollTop = target.offsetTop - root.clientHeight / 3;
    root.followed = `${data.follow} ${data.chosen}`;
  }
}
"""


def linked(page: DocumentPage, name: str, html: str, follow: int | None = None) -> None:
    """`html` must be escaped already. The sentence `follow` is scrolled to whenever it changes."""
    key = f"{name}-{page.result.run.id}-{page.view.document}"

    def select() -> None:
        if (sentence := st.session_state[key].sentence) is not None:
            page.state.change(**page.selecting(sentence))

    # Registered on every run, since the registry belongs to the server and not to this module.
    mount = st.components.v2.component(
        "linked", html='<div class="ta-linked"></div>', js=_SCRIPT, isolate_styles=False
    )
    data = {"html": encodable(html), "follow": follow, "chosen": page.view.sentence is not None}
    mount(key=key, data=data, on_sentence_change=select)
