"""Rules for names that no linter checks."""

import ast
import re
from collections import Counter
from pathlib import Path

from textad.breach.lenses import LENSES

PACKAGE = Path(__file__).parents[1] / "textad"
NODES = [
    (path.relative_to(PACKAGE).as_posix(), node)
    for path in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_bytes()))
]


def test_no_class_name_is_used_twice():
    uses = Counter(node.name for _, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in uses.items() if count > 1] == []


def test_no_lens_is_told_by_its_name():
    """Migrations aside, which speak of the lenses of their day."""
    found = {
        f"{path}:{node.lineno}"
        for path, node in NODES
        if isinstance(node, ast.Compare | ast.Dict | ast.Call | ast.Subscript | ast.Assign)
        and not path.startswith(("breach/lenses/", "migrations/"))
        and any(isinstance(part, ast.Constant) and part.value in LENSES for part in ast.walk(node))
        and re.search("lens|BreachSettings", ast.unparse(node), re.IGNORECASE)
    }
    assert found == set()
