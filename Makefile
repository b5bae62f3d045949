# Each target makes its virtual environment on first use. Pass options as in: make compare ARGS="mine.py --quick"
PYTHON ?= python3
ARGS ?=

.PHONY: compare test lint bench bench-long example

compare: .venv/.installed
	.venv/bin/python -m harness compare $(ARGS)

test: .venv-dev/.installed
	.venv-dev/bin/python -m pytest -n auto --dist loadfile $(ARGS)

lint: .venv-dev/.installed
	.venv-dev/bin/ruff check .
	.venv-dev/bin/ruff format --check .
	.venv-dev/bin/mypy
	.venv-dev/bin/lint-imports

# Run these with nothing else running.
bench: .venv-dev/.installed
	.venv-dev/bin/python -m pytest benchmarks -s -m "not long" $(ARGS)

bench-long: .venv-dev/.installed
	.venv-dev/bin/python -m pytest benchmarks -s -m long $(ARGS)

example: .venv/.installed
	.venv/bin/python -m harness compare
	rm -rf reports/example
	mkdir reports/example
	cp $(addprefix reports/latest/,*.png index.html results.csv results.json summary.md) reports/example
	chromium --headless $(if $(filter 0,$(shell id -u)),--no-sandbox) --hide-scrollbars --window-size=1280,1000 \
		--screenshot=docs/images/report.png file://$(CURDIR)/reports/example/index.html

.venv/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --editable .
	touch $@

# Apart from .venv, because the peers join every comparison once they are installed.
.venv-dev/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-dev
	.venv-dev/bin/python -m pip install --quiet --editable ".[test,lint,learn,cluster,peers]"
	touch $@
