ENV := .conda-env
# CmdStan cannot live in a path with spaces, so there the environment is a link to another folder.
ELSEWHERE := $(HOME)/.cache/quizstats/env-$(firstword $(shell pwd | cksum))
PREFIX := $(if $(word 2,$(CURDIR)),$(ELSEWHERE),$(CURDIR)/$(ENV))
BIN := $(ENV)/bin
READY := $(ENV)/.ready
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
# Quarto needs the environment to be activated.
RUN := $(BIN)/python -c 'import os, sys; from quizstats.core.toolchain import activate; \
	activate(); os.execvp(sys.argv[1], sys.argv[1:])'

.PHONY: site preview publish test lab benchmark freeze

site: $(READY)
	$(BIN)/quizstats site

preview: $(READY)
	$(RUN) quarto preview --profile preview --render html

publish: $(READY)
	$(BIN)/quizstats publish

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses 2 --dist loadgroup

lab: $(READY)
	$(BIN)/jupyter lab

benchmark: $(READY)
	$(BIN)/python -m benchmarks

freeze: $(READY)
	$(BIN)/python assets/store_results.py

# The stamp is written last, so an interrupted set-up starts again.
$(READY): environment.yml pyproject.toml
ifeq ($(CONDA),)
	$(error Install micromamba first (mamba or conda will do): https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)
endif
	rm -rf $(ENV) "$(PREFIX)"
	"$(CONDA)" env create --yes --quiet --prefix "$(PREFIX)" --file environment.yml
	test -d $(ENV) || ln -s "$(PREFIX)" $(ENV)
	touch $@
