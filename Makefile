PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.app
	$(BIN)/textad $(ARGS)

test: .venv/.tests
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# torch goes first, so that no other package picks another build of it.
.venv/.app: requirements.txt pyproject.toml
	$(PYTHON) -c "import sys; sys.exit('textad needs Python 3.11 or newer: make PYTHON=...' if sys.version_info < (3, 11) else 0)"
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$$(grep '^torch==' requirements.txt)"
	$(BIN)/pip install --quiet -r requirements.txt -e .
	touch $@

.venv/.tests: requirements-dev.txt .venv/.app
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@
