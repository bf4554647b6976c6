VERSION := $(shell cat .python-version)
export PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: run test peers test-slow check format pin bench

run: .venv/.runs ## Serve the firewall with its built-in store.
	$(BIN)/memsieve serve

test: .venv/.tests ## Run the tests. Those that need a missing program are skipped, and say so.
	$(BIN)/pytest -n auto

peers: .venv/.tests ## Install the real memory servers that the tests front. Needs npm.
	tests/support/install-peers ci

test-slow: peers ## Run the tests that need large downloads or many minutes. Needs micromamba.
	tests/support/install-peers slow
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

pin: .venv/.tests ## Pin the latest release of each library in constraints.txt.
	$(BIN)/uv pip compile --quiet pyproject.toml --extra test --universal --upgrade \
		--python-version $(VERSION) --no-header --no-annotate --output-file constraints.txt

bench: .venv/.tests ## Time memsieve beside its peers.
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))' 2>/dev/null || { \
		echo "memsieve needs Python $(VERSION), the latest that Presidio supports, and found none as '$(PYTHON)'."; \
		echo "Install it beside yours, as with 'uv python install $(VERSION)', or add PYTHON=/path/to/python$(VERSION)."; \
		exit 1; } >&2
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.tests: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[test]'
	touch $@ .venv/.runs
