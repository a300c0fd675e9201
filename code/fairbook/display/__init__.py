"""Figures and tables in the book's style and the current language. Importing this sets matplotlib's style."""

from fairbook.display._boards import cards, timeline
from fairbook.display._causal import paths, waterfall
from fairbook.display._charts import bars, intervals, lines, points, spread
from fairbook.display._criteria import calibration, crowd, latent, rates, roc
from fairbook.display._diagrams import graphs
from fairbook.display._explorable import explorable
from fairbook.display._tables import table
from fairbook.language import t

__all__ = [
    "bars",
    "calibration",
    "cards",
    "crowd",
    "explorable",
    "graphs",
    "intervals",
    "latent",
    "lines",
    "paths",
    "points",
    "rates",
    "roc",
    "spread",
    "t",
    "table",
    "timeline",
    "waterfall",
]
