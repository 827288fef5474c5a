PYTHON ?= python3
PORT ?= 8000
# Many tests wait for a server, so there are more workers than cores.
WORKERS ?= $(shell $(PYTHON) -c "import os; print(min(os.cpu_count() + 2, 12))")
VENV ?= .venv
BIN := $(VENV)/bin
# Tests start hundreds of processes, and with this set each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint sso messages lock image

run: $(VENV)/.run
	DYAK_HOME=.demo $(BIN)/python manage.py serve --demo --port $(PORT)

test: $(VENV)/.dev
	$(BIN)/python -m pytest -n $(WORKERS) --maxschedchunk 2 $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

# Adds the extra `sso`, without which its tests are skipped. Needs a C compiler and OpenLDAP's headers.
sso: $(VENV)/.sso

# Builds the image and runs Dyak in it, with no Docker engine and no registry of images. Needs Debian and root.
image:
	tools/build_image.sh

# Needs GNU gettext.
messages: $(VENV)/.dev
	$(BIN)/python tools/update_messages.py $(ARGS)

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate pyproject.toml --extra dev --extra papers -o requirements/dev.txt
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate pyproject.toml -c requirements/dev.txt -o requirements/run.txt
	uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header --no-annotate pyproject.toml --extra sso -c requirements/dev.txt -o requirements/sso.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Installing the project also compiles its translations.
$(VENV)/.%: requirements/%.txt pyproject.toml $(shell find dms recommender rubrics templates -name '*.po') | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-deps --require-hashes -r $<
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@
