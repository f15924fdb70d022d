"""The failures that a user can act on. Anything else is a bug."""


class QuizstatsError(Exception):
    """A failure with a message that names the cause and the remedy."""

    def _render_traceback_(self) -> list[str]:
        # Notebooks show this in place of a traceback.
        return [f"{type(self).__name__}: {self}"]


class InputError(QuizstatsError):
    """A file or an option cannot be read, or has two honest readings."""


class SourceError(QuizstatsError):
    """A data source is not at hand and cannot be downloaded."""


class ToolError(QuizstatsError):
    """Quarto or CmdStan is missing, or failed."""


class FitError(QuizstatsError):
    """Stan could not sample, or a fit failed its diagnostics."""
