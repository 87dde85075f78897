# Each target makes its own environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --editable

.PHONY: demo test lint bench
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

# CORPUS and MODELS name folders of real data, and may be left out. docs/figures.md describes them.
# Every benchmark runs, and the target fails at the end if one of them did.
BENCHMARKS = interfaces scale stepping "build $(CORPUS)" "generated_code $(CORPUS)" core motion \
	online drive view "moves $(MODELS:=/moves)" "mixture $(MODELS:=/mixtures)" mixture_cluster \
	"tracking $(if $(MODELS),--videos $(MODELS)/tracking,--seeds 1 2)" \
	$(if $(MODELS),"silhouettes $(MODELS)/silhouettes") $(if $(CORPUS),"bound $(CORPUS)")
bench: $(BIN)/pytest
	$(INSTALL) '.[bench]'
	$(BIN)/pip uninstall --quiet --yes opencv-python-headless
	$(BIN)/pip install --quiet --force-reinstall --no-deps opencv-contrib-python-headless
	@for each in $(BENCHMARKS); do \
		echo "\n== $$each"; $(BIN)/python -m benchmarks.$$each || failed="$$failed [$$each]"; \
	done; test -z "$$failed" || { echo "failed:$$failed"; exit 1; }

$(BIN)/plcc: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) . && touch $@

$(BIN)/pytest: $(BIN)/plcc
	$(INSTALL) '.[dev]' && touch $< $@
