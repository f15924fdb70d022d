"""The line under an exhibit."""

from quizstats.core.editions import Edition


def source_line(edition: Edition) -> str:
    """The credit, licence and edition, as printed under an exhibit."""
    return f"Data: {edition.credit} ({edition.licence}). Edition: {edition}. By quizstats."
