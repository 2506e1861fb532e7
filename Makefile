# Needs only Python, pip and make: uv finds or fetches Python 3.12 and installs the rest into .venv.
UV := .tools/bin/uv
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

# The tests start hundreds of Python processes, each of which would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo quick test lint package pins

install: $(INSTALLED)

# A CPU's profile does not draft unless asked, and the demo is to show drafting. A GPU's profile has its own drafter.
demo: $(INSTALLED)
	$(BIN)/draftdeck make examples/support-review-en.md -o out/demo.pptx --slides 8 --depth 3

quick: $(INSTALLED)
	$(PYTEST) -m quick $(PYTEST_ARGS)

test: $(INSTALLED)
	$(PYTEST) $(PYTEST_ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package: $(INSTALLED)
	$(BIN)/python -m scripts.package $(PACKAGE_ARGS)

# Run after changing the dependencies in pyproject.toml.
pins: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.12 --no-header --no-annotate \
		--group dev pyproject.toml -o constraints.txt

# Under pyenv, .python-version hides every Python if 3.12 is not among them.
$(UV):
	python3 -m venv .tools || PYENV_VERSION=$$(pyenv global) python3 -m venv .tools
	.tools/bin/python -m pip install --quiet uv

$(INSTALLED): pyproject.toml constraints.txt | $(UV)
	$(UV) venv --quiet --allow-existing --python 3.12 .venv
	$(UV) pip install --quiet --python .venv --compile-bytecode --constraints constraints.txt --group dev --editable .
	touch $@
