"""A `Scene` in Mitsuba 3's terms. Run as a module, it renders a few pixels to show that a variant works.

Nothing here imports torch, so that the trial starts quickly.
"""

import math
import sys
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sirr_bench.data.synthesis.scene import LENGTHS, Scene

Light = NDArray[np.float32]  # height × width × RGB, linear

DARKEST = 1e-6  # an emitter that is black all over gives NaN
MILLIMETRES = 1000
LONGEST_PATH = 8  # enough for the second ghost


def trace(scene: Scene, picture: Light, *, reflected: bool, variant: str, samples: int, seed: int) -> Light:
    """The light of one picture on the sensor. Both layers are traced alone, as light adds."""
    import mitsuba

    mitsuba.set_variant(variant)
    # Mitsuba starts each ray 1e-4 units off its surface, which in metres would move the image by 0.1 px.
    scene = replace(scene, **{name: getattr(scene, name) * MILLIMETRES for name in LENGTHS})
    world = {
        "type": "scene",
        "integrator": {"type": "path", "max_depth": LONGEST_PATH, "rr_depth": LONGEST_PATH + 1},
        "camera": _camera(scene, samples),
        "pane": _pane(scene),
        "picture": _picture(scene, picture, reflected),
    }
    return np.array(mitsuba.render(mitsuba.load_dict(world), seed=seed), dtype=np.float32)


def _placed(axes: Any, centre: Any, mirror: Any = None) -> Any:
    """The transform that takes a unit shape's three axes to `axes`, and its middle to `centre`."""
    import mitsuba

    matrix = np.vstack([np.column_stack([*axes, centre]), [0, 0, 0, 1]])
    return mitsuba.ScalarTransform4f((matrix if mirror is None else mirror @ matrix).tolist())


def _camera(scene: Scene, samples: int) -> dict[str, Any]:
    return {
        "type": "thinlens",
        "to_world": _placed(np.diag([-1, -1, 1]), (0, 0, 0)),  # Mitsuba's camera has x to the left and y up
        "fov": scene.field_of_view,
        "fov_axis": "larger",
        "aperture_radius": scene.aperture,
        "focus_distance": scene.focus_distance,
        "near_clip": scene.glass_distance / 100,
        "far_clip": 100 * max(scene.front_distance, scene.mirror_distance),
        "sampler": {"type": "multijitter", "sample_count": samples},
        "film": {
            "type": "hdrfilm",
            "pixel_format": "rgb",
            "rfilter": {"type": "box"},
            "width": scene.frame_width,
            "height": scene.frame_height,
            "crop_offset_x": scene.left,
            "crop_offset_y": scene.top,
            "crop_width": scene.width,
            "crop_height": scene.height,
        },
    }


def _pane(scene: Scene) -> dict[str, Any]:
    """A solid slab: one dielectric sheet would never let the ray out, and a thin one casts no ghost."""
    normal = np.array(scene.normal)
    across = np.cross([0, 1, 0], normal)
    across /= np.linalg.norm(across)
    reach, half = 4 * min(scene.front_distance, scene.mirror_distance), scene.thickness / 2
    centre = np.array([0, 0, scene.glass_distance]) + half * normal
    return {
        "type": "cube",
        "to_world": _placed([reach * across, reach * np.cross(normal, across), half * normal], centre),
        "bsdf": {
            "type": "dielectric",
            "int_ior": scene.index,
            "ext_ior": 1.0,
            "specular_transmittance": {"type": "rgb", "value": np.sqrt(scene.tint).tolist()},  # in, then out
        },
    }


def _picture(scene: Scene, picture: Light, reflected: bool) -> dict[str, Any]:
    import mitsuba

    distance, mirror = scene.front_distance, np.eye(4)
    if reflected:
        # Placed where its image is to appear, then mirrored in the pane's near face.
        distance, picture, normal = scene.mirror_distance, picture[:, ::-1], np.array(scene.normal)
        mirror[:3, :3] -= 2 * np.outer(normal, normal)
        mirror[:3, 3] = 2 * scene.glass_distance * normal[2] * normal
    pixel = distance / scene.focal_length  # its side on the picture
    centre = [(edge + side / 2) * pixel for edge, side in zip(scene.corner, (scene.width, scene.height), strict=True)]
    margin = math.ceil(scene.blur_radius + 4 * scene.thickness / pixel) + 1
    texture = np.pad(np.maximum(picture, DARKEST), [(margin, margin), (margin, margin), (0, 0)], mode="edge")
    axes = np.diag([texture.shape[1] * pixel / 2, texture.shape[0] * pixel / 2, -1])  # an emitter shines along its z
    radiance = {"type": "bitmap", "bitmap": mitsuba.Bitmap(texture), "raw": True, "filter_type": "nearest"}
    return {
        "type": "rectangle",
        "to_world": _placed(axes, (*centre, distance), mirror),
        "emitter": {"type": "area", "radiance": radiance},
        "bsdf": {"type": "diffuse", "reflectance": 0.0},
    }


if __name__ == "__main__":
    trial = Scene(4, 4, 0, 0, 4, 4, 20, 0.01, 1, 1, 0.2, 0.01, 1.5, 0, 0, 1, 1, 1)
    passed = trace(trial, np.ones((4, 4, 3), np.float32), reflected=False, variant=sys.argv[1], samples=64, seed=0)
    sys.exit(0 if abs(passed.mean() - 12 / 13) < 0.05 else 1)
