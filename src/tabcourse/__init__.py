"""Data, plots and self-checks for the course Neural Networks for Tabular Data."""

from tabcourse.startup import setup

__version__ = "0.2.0"  # raise it with any change that alters a notebook's results
__all__ = ["setup"]
