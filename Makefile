# Every target sets up what it is missing: Python in .venv/ and, unless the pinned version is on
# PATH, Lean in .toolchain/.

PYTHON ?= python3
PY := .venv/bin/python
LAKE := $(PYTHON) -m scripts.lake

.PHONY: check test lint build blueprint serve bench catalogue imports lock setup venv
.NOTPARALLEL:

# Build every proof, audit it, and print the table of results.
check:
	@$(PYTHON) -m scripts.check

# The linters and every test. One of the tests is the audit.
test: build lint
	$(PY) -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: venv
	$(PY) -m ruff check
	$(PY) -m ruff format --check
	$(PY) -m mypy

build:
	$(LAKE) build --wfail

# The site, in blueprint/web/. It shows unfinished proofs as such, so warnings do not stop it.
blueprint: setup
	$(PY) -m blueprint.build

# Serve the site to this machine alone.
PORT ?= 8000
serve: blueprint
	$(PY) -m http.server --bind 127.0.0.1 --directory blueprint/web $(PORT)

bench: build venv
	$(PY) benchmarks/run.py

# Refresh the files that are generated from the Lean sources. A test fails while one is stale.
# Each new or changed result gets a short hunt. RETRY=all, or RETRY="id id", hunts others again.
catalogue: imports build
	$(PY) -m scripts.catalogue $(RETRY)

imports: venv
	$(PY) -m scripts.imports

# Pin the newest versions that pyproject.toml allows.
lock: venv
	$(PY) -m scripts.lock

setup: venv
	$(LAKE) --version

venv:
	@$(PYTHON) -m scripts.setup_python
