"""Who is really best at trivia? One sub-package for each game; see docs/api.md."""
