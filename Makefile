# 3.14 where it runs, because the embeddings need it. A pyenv shim may exist and not run.
PYTHON ?= $(shell python3.14 -c '' 2>/dev/null && echo python3.14 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint neo4j bench

demo: .venv/installed  ## Print a list from a generated corpus
	$(BIN)/graphrec demo

test: .venv/installed-dev  ## Run every test that this machine can run
	@# Three processes fill two cores, since many tests wait for servers.
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 3 --dist loadgroup

lint: .venv/installed-dev  ## Ruff on all code; strict mypy and the layers on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# loaders/ and cypher/ install inside the package, so both tools get links in that shape.
	@tree=$$(mktemp -d) && mkdir $$tree/graphrec \
	&& ln -s $(CURDIR)/graphrec/* $(CURDIR)/loaders $(CURDIR)/cypher $$tree/graphrec && cd $$tree \
	&& $(CURDIR)/$(BIN)/mypy --config-file $(CURDIR)/pyproject.toml --cache-dir $(CURDIR)/.mypy_cache \
	&& $(CURDIR)/$(BIN)/lint-imports $(CURDIR)/pyproject.toml --no-cache --no-logo; \
	status=$$?; rm -rf $$tree; exit $$status

neo4j: .venv/installed  ## Start Neo4j on loopback, without Docker (needs Java and Maven)
	$(BIN)/python -m tools.neo4j_server $(ARGS)

bench: .venv/installed-dev  ## Print each speed figure beside its baseline
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed
