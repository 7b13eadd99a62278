"""L-DiffER (Hong et al., ECCV 2024). Equation, table and figure numbers in this package are that paper's."""

from sirr_bench.methods.ldiffer.ceiling import VaeCeiling
from sirr_bench.methods.ldiffer.method import LDiffER

__all__ = ["LDiffER", "VaeCeiling"]
