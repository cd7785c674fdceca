"""Which of LaTeX's commands give prose. pylatexenc parses them, and turns accents and symbols into characters."""

import re
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec

from textad.reading.document import Role

HEADINGS = (
    "part",
    "chapter",
    "section",
    "subsection",
    "subsubsection",
    "paragraph",
    "subparagraph",
    "frametitle",
)
CITATIONS = "cite citep citet citealp citealt citeauthor citeyear nocite parencite textcite autocite footcite"
# By their arguments: a star, an optional one, a required one.
SILENT = {
    "": "maketitle today tableofcontents",
    "*[[{": f"{CITATIONS} {CITATIONS.title()}",
    "*[{": """ref eqref pageref autoref cref Cref vref nameref label index includegraphics caption author date thanks
        title keywords bibliography bibliographystyle addbibresource documentclass usepackage pagestyle thispagestyle
        pagenumbering hspace vspace color todo marginpar hypersetup selectlanguage linespread setstretch graphicspath
        address affiliation institute email input include subfile""",
    "[": "printbibliography",
    "[{{": "setlength setcounter addtolength addtocounter fontsize rule markboth",
    "{{{": "addcontentsline",
    "*{[[{": "newcommand renewcommand providecommand",
    "*{[[{{": "newenvironment renewenvironment",
}
# Only the last argument is shown.
LAST_SHOWN = {
    "*[{": " ".join([*HEADINGS, "enquote"]),
    "[{{": "href textcolor colorbox foreignlanguage parbox",
    "[": "item",
}
ENVIRONMENT_ARGUMENTS = {
    "minipage": "[{",
    "multicols": "{",
    "spacing": "{",
    "otherlanguage": "{",
    "frame": "[",
}
QUOTATIONS = ("quote", "quotation", "verse", "displayquote")
NOT_PROSE = re.compile(
    r"(?:(?:wrap|sideways|long)?(?:figure|table)|tabular[xy]?|tikzpicture|picture|algorithm(?:ic)?|thebibliography"
    r"|equation|eqnarray|displaymath|(?:fl)?align(?:at)?|gather|multline|titlepage)\*?"
)
# What the parser must not see, since a % or $ in it is no markup.
LITERAL = re.compile(
    r"\\begin\{(lstlisting|minted|comment|[Vv]erbatim\*?|filecontents\*?)\}.*?(?:\\end\{\1\}|\Z)"
    r"|\\iffalse\b.*?(?:\\fi\b|\\else\b|\Z)|(\\(?:url|href)\{[^{}\n]*\})|(\\.|%[^\n]*)",
    re.S,
)
HEADING, QUOTATION, GAP = "\ue000", "\ue001", "\ue002"
ROLES: dict[str, Role] = {HEADING: "heading", QUOTATION: "quotation"}
LONGEST_ABBREVIATION = 200


def _parsed(source: str) -> list[Any]:
    def escaped(found: re.Match[str]) -> str:
        return found[3] or re.sub(r"(?<!\\)[%$&]", r"\\\g<0>", found[2] or "").replace(
            "~", r"\textasciitilde{}"
        )

    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "prose",
        [
            MacroSpec(name, form)
            for form, names in (*SILENT.items(), *LAST_SHOWN.items())
            for name in names.split()
        ],
        [EnvironmentSpec(name, form) for name, form in ENVIRONMENT_ARGUMENTS.items()],
        prepend=True,
    )
    source = LITERAL.sub(escaped, re.sub(r"\r\n?", "\n", source))
    source = re.sub(
        r"\\def(\\[a-zA-Z]+)\s*(?=\{)", r"\\newcommand{\1}", source
    )  # the parser knows only this form
    return list(latexwalker.LatexWalker(source, context).get_latex_nodes()[0])


class LatexProse(latex2text.LatexNodes2Text):
    def __init__(self) -> None:
        super().__init__(strict_latex_spaces=True)
        self.silent, self.last_shown = (
            set(" ".join(table.values()).split()) for table in (SILENT, LAST_SHOWN)
        )
        self.abbreviations: dict[str, str] = {"LaTeX": "LaTeX", "TeX": "TeX"}
        self.footnotes: list[str] = []
        self.inputs: list[str] = []

    def paragraphs(self, source: str) -> list[tuple[Role, str]]:
        """Footnotes follow the text. A chapter in a file of its own has no preamble."""
        nodes = _parsed(source)
        bodies = [at for at, node in enumerate(nodes) if getattr(node, "environmentname", "") == "document"]
        if bodies:
            self.nodelist_to_text(nodes[: bodies[0]])  # for its abbreviations
            nodes, self.footnotes, self.inputs = [nodes[bodies[0]]], [], []
        text = "\n\n".join([self.nodelist_to_text(nodes), *self.footnotes])
        # A citation takes the space before it along.
        text = (
            re.sub(rf"(?<![ \xa0])[ \xa0]*+(?:\({GAP}\)|{GAP})(?![^\W_])", "", text)
            .replace(GAP, "")
            .replace("`", "‘")
        )
        pieces = (re.sub(r"[ \t\n]+", " ", piece).strip() for piece in re.split(r"\n\s*\n", text))
        return [
            (ROLES.get(piece[:1], "body"), re.sub(f"[{HEADING}{QUOTATION}]", "", piece)) for piece in pieces
        ]

    def macro_node_to_text(self, node: Any) -> str:
        name, arguments = node.macroname, getattr(node.nodeargd, "argnlist", None) or [None]
        if name in self.abbreviations:
            return self.abbreviations[name] + " " * bool(node.macro_post_space)
        if name.endswith("command") and len(arguments) == 5 and arguments[1] and not arguments[2]:
            short = arguments[1].latex_verbatim().strip("{}\\ ")
            self.abbreviations[short] = self._text(arguments[-1])[:LONGEST_ABBREVIATION]
        elif name in ("input", "include", "subfile"):
            self.inputs.append(self._text(arguments[-1]))
        elif name == "footnote":
            self.footnotes.append(self._text(arguments[-1]))
            return ""
        if name in self.silent:
            return GAP
        if name in HEADINGS:
            return f"\n\n{HEADING}{self._text(arguments[-1])}\n\n"
        if name in ("item", "par"):
            return f"\n\n{self._text(arguments[-1])} "
        if name == "enquote":
            return f"“{self._text(arguments[-1])}”"
        if name in self.last_shown or name == "url" or self.latex_context.get_macro_spec(name) is None:
            return self._text(arguments[-1])
        return str(super().macro_node_to_text(node))

    def environment_node_to_text(self, node: Any) -> str:
        if NOT_PROSE.fullmatch(node.environmentname):
            return GAP
        text = self.nodelist_to_text(node.nodelist)
        if node.environmentname in QUOTATIONS:
            text = "\n\n".join(QUOTATION + piece.strip() for piece in re.split(r"\n\s*\n", text))
        return f"\n\n{text}\n\n"

    def math_node_to_text(self, node: Any) -> str:
        return GAP if node.displaytype == "display" else str(super().math_node_to_text(node))

    def _text(self, node: Any) -> str:
        return "" if node is None else str(self.nodelist_to_text([node]))
