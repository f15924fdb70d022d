"""The look of every chart. `assets/theme.scss` gives pages and tables the same colours."""

import matplotlib as mpl
from plotnine import element_blank, element_line, element_text, theme, theme_minimal

# After Okabe and Ito's palette for colour-blind readers, darkened to be legible as text.
BLUE = "#0067a5"
ORANGE = "#c75300"
GREEN = "#00795a"
PURPLE = "#a8508a"
GOLD = "#946f00"
INK = "#1f2933"
MUTED = "#5c6773"
GREY = "#aab3bc"
GRID = "#e6e9ec"
PALE_BLUE = "#74b3dc"
PALE_ORANGE = "#f0a873"
PALE = "#f4f7fa"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GOLD, INK)

WIDE_INCHES = 7.2
NARROW_INCHES = 3.7
# SVG text is drawn by the reader's browser; Verdana has nearly DejaVu's widths.
FONTS = ["DejaVu Sans", "Verdana", "sans-serif"]
LABEL_SIZE = 8.5

mpl.rcParams.update(
    {
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "quizstats",
        "font.sans-serif": FONTS,
    }
)


def theme_quiz(height: float = 4.0, *, grid: str = "x") -> theme:
    """The house theme, `height` inches tall, with grid lines across the axes named in `grid`."""
    lines = {
        f"panel_grid_major_{axis}": element_line(color=GRID) if axis in grid else element_blank()
        for axis in "xy"
    }
    return theme_minimal(base_size=9.5, base_family="sans-serif") + theme(
        figure_size=(WIDE_INCHES, height),
        text=element_text(color=INK),
        axis_text=element_text(color=INK, size=9),
        axis_text_y=element_text(margin={"r": 5}),
        axis_title=element_text(color=MUTED, size=9),
        axis_ticks=element_blank(),
        panel_grid_minor=element_blank(),
        legend_position="none",
        **lines,
    )
