# tasks.py does the work, so that it is the same on Windows, which has no make.
PYTHON ?= python3

.PHONY: run test lint install

run:
	$(PYTHON) tasks.py run $(ARGS)

test lint: install
	$(PYTHON) tasks.py $@ $(ARGS)

install:
	$(PYTHON) tasks.py install
