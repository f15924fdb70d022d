# Python requirements are in pyproject.toml.
name: quizstats
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - cmdstan=2.39.0
  - quarto=1.9.38
  - pip
  - pip:
      - --editable .[dev]
