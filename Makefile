PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint speed

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/sirr-bench demo

test: install
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# ONLY runs one benchmark, or one row: make speed ONLY='methods rddm'. PHOTOS is a folder of photographs to mix.
PHOTOS ?= demo-train
speed: install
	$(BIN)/python -m pip install --no-deps xreflection==0.0.1a0
	@status=0; for benchmark in $(if $(ONLY),"$(ONLY)",methods scoring commands "synthesis --photos $(PHOTOS)"); do \
		$(BIN)/python -m tests.speed.$$benchmark || status=1; \
	done; exit $$status
