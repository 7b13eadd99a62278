"""Train, test and compare single image reflection removal methods."""

__version__ = "0.1.0"
