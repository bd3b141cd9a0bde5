# Each target does its own set-up, in a local environment. Python 3.14 is preferred: it precompiles the browser's Python.
PYTHON ?= $(shell python3.14 -c "" 2>/dev/null && echo python3.14 || echo python3)
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet $(PIP_ARGS) --disable-pip-version-check -c constraints.txt -e

# MkDocs and Material are pinned, so their notices about later versions do not apply.
export NO_MKDOCS_2_WARNING := 1

.PHONY: serve build test test-source-build lint bench

serve: $(VENV)/.site
	$(BIN)/roller check
	$(BIN)/mkdocs serve $(ARGS)

build: $(VENV)/.site
	$(BIN)/roller check
	$(BIN)/mkdocs build --strict

test: $(VENV)/.dev node_modules
	npm test --silent
	$(BIN)/python -m tests.get_browser
	$(BIN)/python -m pytest -n 2 $(ARGS)

# What can differ under a Python that ships source: everything outside the browser, and the library that is shipped.
test-source-build: $(VENV)/.dev
	$(BIN)/python -m pytest -n 2 -m "not browser or both_builds" $(ARGS)

lint: $(VENV)/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: $(VENV)/.dev
	$(BIN)/python -m tests.get_browser
	$(BIN)/python -m benchmarks.editions
	$(BIN)/python -m benchmarks.edits
	$(BIN)/python -m benchmarks.lists
	$(BIN)/python -m benchmarks.live_table
	$(BIN)/python -m benchmarks.odds
	$(BIN)/python -m benchmarks.patches
	node --no-warnings --experimental-vm-modules benchmarks/public-relays/main.js
	$(BIN)/python -m benchmarks.rebuild
	$(BIN)/python -m benchmarks.size
	$(BIN)/python -m benchmarks.startup
	$(BIN)/python -m benchmarks.taps

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.site: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	@touch $@ $(VENV)/.site

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@
