"""The dual-stream residual denoising diffusion model of Hsu and Lee (APSIPA ASC 2025)."""

from sirr_bench.methods.rddm.method import RDDM

__all__ = ["RDDM"]
