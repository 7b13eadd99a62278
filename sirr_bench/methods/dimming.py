"""The reference that every method has to beat: a reflection adds light, so darkening alone raises PSNR."""

from typing import Any

from sirr_bench.batch import Observation, Prediction
from sirr_bench.methods.base import Method


class Dimming(Method):
    """The input times a constant `gain`. It removes nothing."""

    inference_settings = ("gain",)

    def __init__(self, gain: float = 0.9, **options: Any) -> None:
        super().__init__(**options)
        self.gain = gain

    def separate(self, observation: Observation) -> Prediction:
        return Prediction(self.gain * observation.mixture)
