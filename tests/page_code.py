"""A chapter's code, run in this process without Quarto."""

import re

CELL = re.compile(r"(?ms)^```\{python\}\n(.*?)^```$")
_CELL_OR_INLINE = re.compile(CELL.pattern + r"|`\{python\} ([^`]+)`")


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
    return variables, " ".join(prose.split())
