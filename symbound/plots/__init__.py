"""Figures of results. Each function draws on `ax` or on a new figure, and returns its axes.

With `path`, it writes a .pdf, .svg or .png file. They need matplotlib, which the extra `plot` installs.
"""

from symbound.plots.bound_terms_plot import bound_terms
from symbound.plots.by_question import plot
from symbound.plots.complexity_plot import complexity
from symbound.plots.curve_plot import curve
from symbound.plots.fits_plot import fits
from symbound.plots.labelings_plot import labelings
from symbound.plots.selection_plot import selection

__all__ = ["bound_terms", "complexity", "curve", "fits", "labelings", "plot", "selection"]
