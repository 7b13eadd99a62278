"""The reference that every method has to beat: a reflection adds light, so darkening alone raises PSNR."""

from sirr_bench.batch import Observation, Prediction
from sirr_bench.methods.base import Method


class Dimming(Method):
    """The input times a constant `gain`. It removes nothing."""

    inference_settings = ("gain",)

    def __init__(self, gain: float = 0.9) -> None:
        super().__init__()
        self.gain = gain

    def separate(self, observation: Observation) -> Prediction:
        return Prediction(self.gain * observation.mixture)
