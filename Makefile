ENV := .conda-env
BIN := $(ENV)/bin
READY := $(ENV)/.ready
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: site test lab benchmark freeze

site: $(READY)
	$(BIN)/quizstats site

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
	$(BIN)/python -m quizstats.site.freeze

# The stamp is written last, so an interrupted set-up starts again.
$(READY): environment.yml pyproject.toml
ifeq ($(CONDA),)
	$(error Install micromamba first (mamba or conda will do): https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)
endif
	rm -rf $(ENV)
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/$(ENV)" --file environment.yml
	touch $@
