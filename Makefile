# Each target sets up .venv by itself. `make test PYTHON=python3.12` picks the interpreter for it.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready

.PHONY: demo test lint bench bench-ingest

demo: $(READY)
	$(BIN)/pagebase add demo.pb examples/university --base-url https://university.example/
	$(BIN)/pagebase query demo.pb -f queries/projects.xq --format table

test: $(READY)
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

# Needs Node.js 20 or later, for the JavaScript.
lint: $(READY) node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npm run --silent lint

# Needs Debian's basex, libtagsoup-java, openjdk-17-doc, python3.11-doc and postgresql-doc-15.
bench: $(READY)
	$(BIN)/python -m benchmarks $(ARGS)

# Needs Debian's nginx, python3.11-doc and postgresql-doc-15.
bench-ingest: $(READY)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python -m benchmarks.ingest $(ARGS)

node_modules: package-lock.json
	npm ci --silent
	touch $@

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
