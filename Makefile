# Needs Python 3.11+ and make. The rest goes into .tools/ and .venv/, as uv.lock pins it.
PYTHON ?= python3
UV := .tools/uv/bin/uv
SYNC := $(UV) sync --quiet --frozen --python $(PYTHON)
BIN := .venv/bin
WORKERS ?= auto

.PHONY: demo test test-compose lint format stubs install install-dev

demo: install
	exec $(BIN)/cdgrs demo $(ARGS)

# Each worker runs a cluster or two, of most of a gigabyte.
test: install-dev
	$(BIN)/python -m compileall -q shared services gateway cli
	$(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 6 $(ARGS)

# Needs a Docker engine with Compose. See "What has been run" in docs/deployment.md.
test-compose: install-dev
	$(BIN)/pytest --exitfirst --verbose tests/deploy/compose $(ARGS)

lint: install-dev
	$(UV) lock --quiet --check --python $(PYTHON)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint protos
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && protos/generate "$$fresh" \
		&& diff -r -x __pycache__ "$$fresh/cdgrs/v1" shared/cdgrs/v1

format: install-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

stubs: install-dev
	protos/generate

install: $(UV)
	$(SYNC) --no-dev --inexact

install-dev: $(UV)
	$(SYNC)

$(UV):
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/pip install --quiet --disable-pip-version-check 'uv>=0.14,<0.15'
