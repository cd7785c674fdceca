"""Where app.py, pages/ and assets/ are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# An editable install also has a copy in the package, but that one goes stale.
_IS_CHECKOUT = all((_PACKAGE.parent / name).is_file() for name in ("app.py", "pyproject.toml"))
APP_FOLDER = _PACKAGE.parent if _IS_CHECKOUT else _PACKAGE / "_app"
ASSETS = APP_FOLDER / "assets"
