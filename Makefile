PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark study

run: .venv/.run
	$(BIN)/wrsn run scenarios/fcm_vs_kmeans.yaml

test: .venv/.test
	$(BIN)/pytest -q -n 2

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/.test
	$(BIN)/python -m benchmarks

study: .venv/.run
	$(BIN)/python -m study

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[test]'
	touch $@

.venv/.lint: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[test,lint]'
	touch $@
