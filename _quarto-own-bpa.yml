# `quizstats site --buzzes` shows your tournament in place of 2018 ACF Regionals.
project:
  render:
    - posts/bpa/own.qmd
    - "!posts/bpa/index.qmd"
