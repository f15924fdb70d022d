"""A chapter's code, run in this process without Quarto."""

import re

from quizstats.core.project import root

CELL = re.compile(r"(?ms)^```\{python\}\n(.*?)^```$")
_CELL_OR_INLINE = re.compile(CELL.pattern + r"|`\{python\} ([^`]+)`")
_INCLUDE = re.compile(r"\{\{< include (\S+) >\}\}")
_LEFT_OFF = re.compile(r"(?ms)^::: \{\.content-hidden\}$.*?^:::$")


def source_of(chapter, *files):
    """Some files of a chapter, with their includes."""
    source = "\n".join((root() / "posts" / chapter / name).read_text("utf-8") for name in files)
    return _INCLUDE.sub(lambda match: source_of(chapter, match[1]), source)


def execute(source, given, *, inline=False):
    """The page's variables and its prose. `given` values are there first, and outrank defaults."""
    variables = dict(given)

    def compute(match):
        if match.lastindex == 2:
            return str(eval(match[2], variables))
        exec(match[1], variables)
        if "tags: [parameters]" in match[1]:
            variables.update(given)
        return ""

    prose = (_CELL_OR_INLINE if inline else CELL).sub(compute, source)
    return variables, " ".join(_LEFT_OFF.sub("", prose).split())
