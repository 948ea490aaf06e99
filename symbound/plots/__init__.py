"""Figures of results. Each function draws on `ax` or on a new figure, and returns its axes.

With `path`, it writes a .pdf, .svg or .png file. They need matplotlib, which the extra `plot` installs.
"""

from symbound.plots.by_question import plot
from symbound.plots.choices import selection
from symbound.plots.curves import fits
from symbound.plots.growing import complexity
from symbound.plots.panels import labelings
from symbound.plots.terms import bound_terms

__all__ = ["bound_terms", "complexity", "fits", "labelings", "plot", "selection"]
