PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist loadfile
NEW_ENOUGH := import sys; sys.exit(sys.version_info < (3, 11))

.PHONY: demo test test-slow lowest lint bench fuzz programs

demo: $(VENV)/.installed
	$(BIN)/eventcore replay replays/peng-photo-finish.jsonl
	$(BIN)/eventcore validate replays/peng-photo-finish.jsonl

test: $(VENV)/.developing programs
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: $(VENV)/.developing programs
	$(PYTEST) -m slow $(ARGS)

# The tests again, with each dependency at the lowest version that pyproject.toml allows.
lowest:
	$(MAKE) VENV=$(VENV)-lowest $(VENV)-lowest/.developing
	$(VENV)-lowest/bin/python -m pip install --quiet $$(grep -oE '[][a-z.]+>=[0-9.]+' pyproject.toml | sed 's/>=/==/')
	$(MAKE) VENV=$(VENV)-lowest test test-slow

lint: $(VENV)/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.developing programs
	$(BIN)/python -m pytest tests/benchmarks/*.py --benchmark-enable --benchmark-only --benchmark-quiet $(ARGS)

fuzz: $(VENV)/.developing
	$(BIN)/python -m pip install --quiet atheris==3.0.0
	$(BIN)/python -m tests.fuzz.run $(ARGS)

programs:
	@sh tests/install-programs.sh

# An environment that too old a Python has left behind is made afresh.
$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c '$(NEW_ENOUGH)' || { echo 'This needs Python 3.11 or newer. Name one: make demo PYTHON=python3.11'; false; }
	$(PYTHON) -m venv $$(test ! -f $(VENV)/pyvenv.cfg || $(BIN)/python -c '$(NEW_ENOUGH)' || echo --clear) $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.developing: $(VENV)/.installed tests/requirements.txt
	$(BIN)/python -m pip install --quiet --requirement tests/requirements.txt --editable '.[postgres,dask,parquet,pettingzoo]'
	@touch $@
