# Each target makes its own environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint
demo: $(BIN)/plcc
	mkdir -p build
	$(BIN)/plcc build examples/homing/ladder.xml -o build/ladder.plcb
	$(BIN)/python examples/homing/demo.py build/homing.png --program build/ladder.plcb

test: $(BIN)/pytest
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: $(BIN)/pytest
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/plcc: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) . && touch $@

$(BIN)/pytest: $(BIN)/plcc
	$(INSTALL) '.[dev]' && touch $< $@
