# `make preview`. Quarto watches a project's resources, so these refresh the page when they change.
project:
  output-dir: .quarto/preview
  resources:
    - R-free-helpers/**/*.py
    - data/episodes/*
    - data/published/*
    - data/sources.toml
    - posts/*/_*.qmd
