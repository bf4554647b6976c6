PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test test-slow check format bench

run: .venv/.runs ## Serve the firewall with its built-in store.
	$(BIN)/memsieve serve

test: .venv/.tests ## Run the tests. Those that need a missing program are skipped, and say so.
	$(BIN)/pytest -n auto

test-slow: .venv/.tests ## Run the tests that need large downloads or many minutes.
	$(BIN)/pytest -m slow

check: .venv/.tests ## Run the linters, the type checker and the rules' examples.
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/memsieve rules test strict

format: .venv/.tests
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

bench: .venv/.tests ## Time memsieve beside its peers.
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.tests: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[test]'
	touch $@ .venv/.runs
