PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --quiet --constraint .ci/constraints.txt --editable
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal
# These start whole processes, or play hundreds of games.
SLOW := contracts end_to_end faults manual/test_guides.py operating sandbox toy_game test_wheel.py

.PHONY: demo show check test lint tools bench

demo: .venv/demo.stamp
	$(BIN)/referee demo

show: .venv/demo.stamp
	$(BIN)/seats show seats/rosters/scripts.toml

check: lint
	NO_SERVERS=1 $(PYTEST) --quiet -rfE $(SLOW:%=--ignore tests/%)

test: .venv/all.stamp tools
	$(PYTEST)

lint: .venv/all.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/all.stamp tools
	$(BIN)/python -m tests.benchmarks

tools:
	@bash .ci/tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/demo.stamp: pyproject.toml .ci/constraints.txt | $(BIN)/python
	@echo "Installing into .venv; this takes a minute the first time."
	@$(INSTALL) '.[demo]'
	@touch $@

.venv/all.stamp: pyproject.toml .ci/constraints.txt | $(BIN)/python
	$(INSTALL) '.[all,dev]'
	@touch $@ .venv/demo.stamp
