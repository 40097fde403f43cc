PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
PHYSICS := $(addprefix tests/,models network simulation strategies pins)

# Libraries are compiled on first use. Without that cache, each process that a test starts compiles them again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-thorough test-lowest lint pins benchmark study pictures

run: .venv/.run
	$(BIN)/wrsn run scenarios/fcm_vs_kmeans.yaml

test: .venv/.test
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m 'not thorough'

test-thorough: .venv/.test
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m thorough

# The physics and the starter scenario, on the lowest versions that pyproject.toml allows.
test-lowest: .venv/.lowest
	$(LOWEST)/bin/pytest -q -n 2 $(PHYSICS)
	rm -rf $(LOWEST)/starter
	mkdir $(LOWEST)/starter
	cd $(LOWEST)/starter && ../bin/wrsn new scenario.yaml && ../bin/wrsn run scenario.yaml --out results
	test -s $(LOWEST)/starter/results/report.html

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

pins: .venv/.test
	$(BIN)/python -m tests.pins

benchmark: .venv/.test
	$(BIN)/python -m benchmarks

study: .venv/.test
	$(BIN)/python -m study

pictures: .venv/.test
	$(BIN)/python docs/pictures.py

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

.venv/.lowest: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet 'uv>=0.8'
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: \
		--requirements pyproject.toml --extra test
	$(BIN)/uv pip install --quiet --python $(LOWEST) --no-deps --editable .
	touch $@
