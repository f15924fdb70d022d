# `quizstats publish` sends the site that it has just checked, and nothing else that is in _site/.
project:
  output-dir: .quarto/quizstats/site
