PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test check

demo: .venv/installed
	@$(BIN)/whyso summarize examples/made-up-reviews.csv

test: .venv/installed-dev
	$(BIN)/pytest -q

# The training code is checked and tested too, which needs torch.
check: .venv/installed-dev
	$(BIN)/pip install -q -e ".[train]"
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -e .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install -q -e ".[dev]"
	@touch $@
