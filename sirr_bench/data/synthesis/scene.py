"""One shot through a pane of glass, as both renderers read it.

The camera is at the origin, with x to the right, y down and z ahead. Lengths are in metres. The front picture faces
the camera squarely. So does the back picture's mirror image in the pane's near face, however the pane is tilted.
Without refraction, each would fill the rendered crop exactly.
"""

import math
from dataclasses import dataclass

LENGTHS = "aperture", "front_distance", "back_distance", "glass_distance", "thickness"


@dataclass(frozen=True)
class Scene:
    # The crop that is rendered, in pixels of the camera's frame.
    frame_width: int
    frame_height: int
    left: int
    top: int
    width: int
    height: int
    # The lens is focused on the front picture.
    field_of_view: float  # degrees, along the frame's longer side
    aperture: float  # radius
    front_distance: float
    back_distance: float  # behind the camera, when the pane is not tilted
    # The pane.
    glass_distance: float  # along z, to the near face
    thickness: float
    index: float
    tilt: float  # degrees between the pane's normal and z
    tilt_direction: float  # degrees from x towards y
    tint_red: float  # share of the light that entered the pane which is not absorbed
    tint_green: float
    tint_blue: float

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return max(self.frame_width, self.frame_height) / 2 / math.tan(math.radians(self.field_of_view) / 2)

    @property
    def corner(self) -> tuple[float, float]:
        """The crop's top left corner, in pixels from the optical axis."""
        return self.left - self.frame_width / 2, self.top - self.frame_height / 2

    @property
    def normal(self) -> tuple[float, float, float]:
        """The pane's, pointing away from the camera."""
        tilt, direction = math.radians(self.tilt), math.radians(self.tilt_direction)
        return math.sin(tilt) * math.cos(direction), math.sin(tilt) * math.sin(direction), math.cos(tilt)

    @property
    def tint(self) -> tuple[float, float, float]:
        return self.tint_red, self.tint_green, self.tint_blue

    @property
    def focus_distance(self) -> float:
        """Where the crop's middle is sharpest. Refraction brings the picture nearer: head-on, by d·(1 − 1/n).

        A slanting ray has two foci. Their mean follows from the divergence of the shift that `glass` gives.
        """
        (left, top), (normal_x, normal_y, normal_z) = self.corner, self.normal
        x, y = (left + self.width / 2) / self.focal_length, (top + self.height / 2) / self.focal_length
        length = math.hypot(x, y, 1)
        incident = (x * normal_x + y * normal_y + normal_z) / length
        refracted = math.sqrt(incident**2 + self.index**2 - 1)
        slant = (
            sum((n - incident * r / length) * (normal_z * r - n) for r, n in ((x, normal_x), (y, normal_y))) / length
        )
        nearer = (1 - incident / refracted) * normal_z - (self.index**2 - 1) / refracted**3 * slant / 2
        return self.front_distance - self.thickness * nearer

    @property
    def mirror_distance(self) -> float:
        """How far ahead the back picture's first image appears."""
        return self.back_distance + 2 * self.glass_distance

    @property
    def blur_radius(self) -> float:
        """Of the reflection's circle of confusion, in pixels."""
        return self.aperture * self.focal_length * abs(1 / self.focus_distance - 1 / self.mirror_distance)
