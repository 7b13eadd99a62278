"""Small models that train on a laptop, and run there in seconds."""

from sirr_bench.methods.compact.guided import Guided
from sirr_bench.methods.compact.light import Light

__all__ = ["Guided", "Light"]
