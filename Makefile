PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test lint benchmark install lock

run: install
	.venv/bin/spanmill run $(if $(STUDY),--study $(STUDY))

test: install
	.venv/bin/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

benchmark: install
	.venv/bin/python -m benchmarks $(ARGS)

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# Pins what .venv holds. Local tags such as +cpu are dropped, so the pins hold for any build.
lock:
	.venv/bin/python -m pip list --format freeze --exclude spanmill --exclude pip | sed '/^en_core_web/d; s/+.*//' > constraints.txt
