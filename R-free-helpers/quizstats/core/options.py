"""Naming an option in a message, as its reader would type it: in Python, or in a command."""

import shlex
from contextvars import ContextVar

in_command = ContextVar("in_command", default=False)

_FLAGS = {"newcomers": "new"}


def option(argument: str, value: str | int | None = None) -> str:
    """`keep='Team no'` in Python, and `--keep 'Team no'` in a command, between backticks."""
    if not in_command.get():
        return f"`{argument}`" if value is None else f"`{argument}={value!r}`"
    flag = "--" + _FLAGS.get(argument, argument).replace("_", "-")
    return f"`{flag}`" if value is None or value is True else f"`{flag} {shlex.quote(str(value))}`"
