PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
PHYSICS := $(addprefix tests/,models network simulation strategies pins)

# Libraries are compiled on first use. Without that cache, each process that a test starts compiles them again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-thorough test-lowest test-page lint pins benchmark study pictures docs reference

run: .venv/.run
	$(BIN)/wrsn run scenarios/fcm_vs_kmeans.yaml

test: .venv/.test
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m 'not thorough and not browser'

test-thorough: .venv/.test
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal -m thorough

# The physics and the starter scenario, on the lowest versions that pyproject.toml allows.
test-lowest: .venv/.lowest
	$(LOWEST)/bin/pytest -q -n 2 $(PHYSICS)
	rm -rf $(LOWEST)/starter
	mkdir $(LOWEST)/starter
	cd $(LOWEST)/starter && ../bin/wrsn new scenario.yaml && ../bin/wrsn run scenario.yaml --out results
	test -s $(LOWEST)/starter/results/report.html

# The explorer's script and style. It needs `chromium` and `npx` on the PATH.
test-page: .venv/.browser
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings
	$(BIN)/pytest -q -m browser tests/report/explorer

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

pictures: .venv/.browser
	$(BIN)/python docs/pictures.py

# The manual as a site, in site/. A broken link, anchor or formula fails the build.
docs: .venv/.docs
	NO_MKDOCS_2_WARNING=1 $(BIN)/mkdocs build --strict

reference: .venv/.test
	$(BIN)/python docs/write_reference.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

.venv/.test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[test]'
	touch $@

.venv/.browser: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[test,browser]'
	touch $@

.venv/.docs: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[docs]'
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
