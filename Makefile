PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: serve test test-verifiers lint lock

# Options go in ARGS: make serve ARGS="--port 8000", make test ARGS=tests/episodes
serve: .venv/installed
	@exec $(BIN)/deskbench serve $(ARGS)

# SLOW=1 adds the tests that are marked slow. There are four workers even on two cores, because many tests wait.
# Without bytecode files, each process would compile the project again.
test: .venv/installed-dev
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/python -m pytest --numprocesses=4 --dist=loadfile --no-loadscope-reorder \
		$(if $(filter-out 0,$(SLOW)),,-m "not slow") $(ARGS)

# verifiers 0.4 cannot be installed beside the 0.3 of the other tests.
test-verifiers: | $(BIN)/python
	$(BIN)/python -m venv .venv/verifiers
	.venv/verifiers/bin/python -m pip install --quiet --editable '.[verifiers]' 'verifiers>=0.4' \
		hypothesis psutil pytest pytest-django pytest-timeout
	.venv/verifiers/bin/python -m pytest tests/verifiers_0_4 $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	DESKBENCH_HOME=.venv/home $(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. It keeps every pin that still fits; add ARGS=--upgrade to move them.
LOCK := uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate $(ARGS)
lock:
	$(LOCK) pyproject.toml --group dev --output-file requirements-dev.txt
	$(LOCK) pyproject.toml --constraint requirements-dev.txt --output-file requirements.txt
	$(LOCK) --group light --constraint requirements.txt --output-file requirements-light.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "Deskbench needs Python 3.10 or later: set PYTHON.")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing Deskbench into .venv"
	$(PIP) --no-deps --requirement requirements.txt --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	@echo "Installing the test tools into .venv"
	$(PIP) --no-deps --requirement requirements-dev.txt
	@touch $@
