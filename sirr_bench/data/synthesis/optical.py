"""What the two physically based recipes share: drawing a scene, lighting it, and exposing the layers."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from sirr_bench.data.randomness import generator
from sirr_bench.data.synthesis.draws import Drawn, Range, check_settings, log_uniform, table
from sirr_bench.data.synthesis.light import ToneCurve, lit
from sirr_bench.data.synthesis.recipe import Layers, Recipe
from sirr_bench.data.synthesis.scene import LENGTHS, Scene
from sirr_bench.data.synthesis.views import Views
from sirr_bench.errors import require


@dataclass(frozen=True)
class Optical(Recipe):
    """The ranges of what varies in real photographs. Lengths and ratios are drawn log-uniformly, the rest uniformly.

    Args:
        frame: Side in pixels of the photograph that a sample is a crop of. Blur and ghosts have the size they would
            have there. With 0, or a sample that is larger, the sample is the whole frame.
        field_of_view: Degrees, along the frame's longer side.
        aperture: Radius of the lens, in metres.
        largest_blur: The lens is stopped down to keep the blur's radius within this share of the frame.
        front_distance: Metres from the camera to the scene behind the glass, which is in focus.
        back_distance: Metres from the camera to the reflected scene.
        glass_distance: Metres from the camera to the pane.
        thickness: Of the pane, in metres.
        index: The pane's refractive index.
        tilt: Degrees by which the pane is turned from head-on, in any direction.
        tint: Share of the red light that the pane absorbs. It absorbs less of the green and blue.
        exposure: Factor on the light of both scenes.
        brightness: How many times brighter the reflected scene is than the other.
        highlights: Further factor on the whites of the reflected photograph, which its camera had clipped.
        warmth: Factor on the reflected scene's red, and divisor of its blue.
        veil: Even light added to the reflected scene, as a share of its mean.
        partial_share: Share of the samples whose reflection covers only a part.
        edge_softness: Width of that part's edge, as a share of the sample's side.
        clean_share: Share of the samples with no reflection, whose mixture is their truth.
        without_glass_share: Share of the others whose truth was shot without the pane, and registered.
        contrast: The power to which the reflected photograph's light is raised, since its camera had compressed it.
        toe: Of the camera's tone curve. Above 1 it deepens shadows.
        shoulder: Of the same curve. Above 0 it flattens highlights.
    """

    frame: int = 512
    field_of_view: Range = (30, 60)
    aperture: Range = (0.002, 0.035)
    largest_blur: float = 0.035
    front_distance: Range = (0.5, 3)
    back_distance: Range = (0.7, 20)
    glass_distance: Range = (0.15, 0.15)
    thickness: Range = (0.003, 0.015)
    index: Range = (1.45, 1.6)
    tilt: Range = (0, 35)
    tint: Range = (0, 0.1)
    exposure: Range = (0.4, 1.15)
    brightness: Range = (1, 10)
    highlights: Range = (1, 4)
    warmth: Range = (0.7, 1.25)
    veil: Range = (0, 0.4)
    partial_share: float = 0.4
    edge_softness: Range = (0.005, 0.25)
    clean_share: float = 0.1
    without_glass_share: float = 0.5
    contrast: Range = (1, 1)
    toe: Range = (1, 1)
    shoulder: Range = (0, 0)

    def __post_init__(self) -> None:
        ratios = "exposure", "brightness", "highlights", "warmth", "edge_softness", "largest_blur"
        check_settings(self, *LENGTHS, *ratios, above=0)
        check_settings(self, "frame", "veil", "shoulder")
        check_settings(self, "contrast", "toe", least=0.25, most=4)
        check_settings(self, "index", least=1, most=4)
        check_settings(self, "field_of_view", above=0, most=120)
        check_settings(self, "tilt", most=80)
        check_settings(self, "tint", most=0.99)
        check_settings(self, "partial_share", "clean_share", "without_glass_share", most=1)
        # The ray through the frame's corner meets the most tilted pane's far face at z = depth / approach.
        tilt, corner = math.radians(self.tilt[1]), math.sqrt(2) * math.tan(math.radians(self.field_of_view[1]) / 2)
        depth, approach = self.glass_distance[1] + self.thickness[1] / math.cos(tilt), 1 - math.tan(tilt) * corner
        require(
            depth < approach * min(self.front_distance[0], self.back_distance[0] + 2 * self.glass_distance[0]),
            f"With these settings {type(self).__name__}'s pane can cut through a picture. Lower tilt, field_of_view "
            "or glass_distance, or raise front_distance and back_distance.",
        )

    @abstractmethod
    def render(self, front: Tensor, back: Tensor, views: Views) -> tuple[Tensor, Tensor]:
        """The light that reaches each pixel from either picture. All four images are linear and unclipped."""

    def __call__(self, front: Tensor, back: Tensor, seeds: Sequence[int]) -> Layers:
        height, width = front.shape[-2:]
        scenes = [self.draw_scene(generator(seed, "scene"), height, width) for seed in seeds]
        lighting = [self.draw_lighting(generator(seed, "lighting")) for seed in seeds]
        views, camera = Views(scenes, front), ToneCurve(lighting, front)
        rows = [(drawn["exposure"], drawn["without_glass"]) for drawn in lighting]
        exposure, without_glass = table(rows, front).chunk(2, dim=1)
        transmission, reflection = self.render(camera.light(front).mul_(exposure), lit(back, lighting), views)
        truth, gains = transmission, torch.ones(len(seeds))
        if any(drawn["without_glass"] for drawn in lighting):
            dimming = torch.lerp(front.new_ones(()), views.transmittance, without_glass)
            truth, gains = transmission / dimming, dimming.mean((1, 2, 3))

        def parameters() -> list[Drawn]:
            return [
                vars(scene) | drawn | {"blur_radius": scene.blur_radius, "transmission_gain": gain}
                for scene, drawn, gain in zip(scenes, lighting, gains.tolist(), strict=True)
            ]

        mixture, truth, reflection = map(camera.photograph, (transmission + reflection, truth, reflection))
        return Layers(mixture, truth, reflection, parameters)

    def draw_scene(self, rng: np.random.Generator, height: int, width: int) -> Scene:
        frame_height, frame_width = max(self.frame, height), max(self.frame, width)
        absorbed = rng.uniform(*self.tint)
        scene = Scene(
            frame_width=frame_width,
            frame_height=frame_height,
            left=int(rng.integers(frame_width - width + 1)),
            top=int(rng.integers(frame_height - height + 1)),
            width=width,
            height=height,
            field_of_view=rng.uniform(*self.field_of_view),
            aperture=log_uniform(rng, self.aperture),
            front_distance=log_uniform(rng, self.front_distance),
            back_distance=log_uniform(rng, self.back_distance),
            glass_distance=log_uniform(rng, self.glass_distance),
            thickness=log_uniform(rng, self.thickness),
            index=rng.uniform(*self.index),
            tilt=rng.uniform(*self.tilt),
            tilt_direction=rng.uniform(0, 360),
            tint_red=1 - absorbed,
            tint_green=1 - absorbed * rng.uniform(0.2, 0.6),
            tint_blue=1 - absorbed * rng.uniform(0.2, 1),
        )
        excess = scene.blur_radius / (self.largest_blur * max(frame_height, frame_width))
        return replace(scene, aperture=scene.aperture / excess) if excess > 1 else scene

    def draw_lighting(self, rng: np.random.Generator) -> Drawn:
        reflects = rng.random() >= self.clean_share
        return {
            "exposure": log_uniform(rng, self.exposure),
            "brightness": log_uniform(rng, self.brightness) * reflects,
            "highlights": log_uniform(rng, self.highlights),
            "warmth": log_uniform(rng, self.warmth),
            "veil": rng.uniform(*self.veil),
            "partial": float(rng.random() < self.partial_share),
            "edge_angle": rng.uniform(0, 2 * math.pi),
            "edge_first": rng.uniform(-0.2, 0.3),
            "edge_second": rng.uniform(0, 0.8),
            "edge_softness": log_uniform(rng, self.edge_softness),
            "without_glass": float(rng.random() < self.without_glass_share and reflects),
            "contrast": log_uniform(rng, self.contrast),
            "toe": rng.uniform(*self.toe),
            "shoulder": rng.uniform(*self.shoulder),
        }


@dataclass(frozen=True)
class PaperScene(Optical):
    """Hsu and Lee's one scene. They give no lens: this is DIODE's field of view and a 55 mm lens near f/3."""

    frame: int = 0
    field_of_view: Range = (60, 60)
    aperture: Range = (0.009, 0.009)
    front_distance: Range = (1, 1)
    back_distance: Range = (1, 1)
    glass_distance: Range = (0.2, 0.2)
    thickness: Range = (0.01, 0.01)
    index: Range = (1.5, 1.5)
    tilt: Range = (0, 0)
    tint: Range = (0, 0)
    exposure: Range = (1, 1)
    brightness: Range = (1, 1)
    highlights: Range = (1, 1)
    warmth: Range = (1, 1)
    veil: Range = (0, 0)
    partial_share: float = 0
    clean_share: float = 0
    without_glass_share: float = 0
