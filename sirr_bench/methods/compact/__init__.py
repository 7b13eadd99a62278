"""Small models that train in minutes and run in seconds on a laptop."""

from sirr_bench.methods.compact.light import Light

__all__ = ["Light"]
