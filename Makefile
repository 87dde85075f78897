# Each target makes its own environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint
demo: $(VENV)/has-plot
	mkdir -p build
	$(BIN)/plcc build examples/homing/ladder.xml -o build/ladder.plcb
	$(BIN)/python examples/homing/demo.py build/homing.png --program build/ladder.plcb

test: $(VENV)/has-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: $(VENV)/has-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/has-%: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@
