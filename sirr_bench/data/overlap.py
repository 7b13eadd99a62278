"""Recognising an image by its content, through resizing, re-encoding, mirroring and slight crops.

An image's outline is its grey detail at 64×64, with the contrast evened out, so that no one edge decides. Its
fingerprint is the signs of the outline's 16×16 lowest frequencies, and a digest for exact copies. The image that is
looked for is at hand whole, so it is tried in many framings, and held to a standard that suits its detail. Hashing
libraries do neither: they miss crops, and match one sky with another.
"""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sirr_bench.images import read_reduced

Floats = NDArray[np.float32]
Fingerprints = NDArray[np.uint8]  # one a row
Span = tuple[float, float]  # where a framing starts and stops, as shares of one side

SIDE, FREQUENCIES = 64, 16
_SIGN_BYTES, _DIGEST_BYTES = FREQUENCIES**2 // 8, 8
FINGERPRINT_BYTES = _SIGN_BYTES + _DIGEST_BYTES

_NOISE = 2.0  # detail of fewer grey levels is not brought up to full contrast
_CUTS = np.linspace(-0.105, 0.105, 7)  # negative where the other image shows more
_SPANS = tuple((start, 1 - stop) for start, stop in product(_CUTS, _CUTS))
_NUDGES = tuple(product((-0.012, 0.0, 0.012), repeat=2))
_ROUGH_SPANS = ((0.0, 1.0), (0.06, 0.94), (-0.06, 1.06))
_ROUGH_FREQUENCIES = 10
_CANDIDATES = 64
_PROMISING = 0.5  # in the rough pass
_MIRRORING = np.tile(np.array([-1, 1], np.float32), FREQUENCIES**2 // 2)  # odd frequencies change their sign


class Standard(NamedTuple):
    """The least likeness that counts, for outlines of at least this rank and contrast."""

    rank: float
    contrast: float
    same_place: float
    same_image: float


_STANDARDS = (
    Standard(5.0, 0.5, 0.7, 0.95),  # nearly all photographs
    Standard(5.0, 0.3, 0.8, 0.8),  # dark or faint ones, whose signs compression disturbs
    Standard(2.4, 0.7, 0.8, 0.8),  # smooth ones
    Standard(0.0, 0.0, 2.0, 2.0),  # a gradient, a horizon or a disc is like many others, so only its digest counts
)


class Match(NamedTuple):
    row: int  # of the fingerprints that were searched
    likeness: float
    same_image: bool  # or else another shot of the same place


class Outline:
    """An image, ready to be fingerprinted or looked for."""

    def __init__(self, image: Image.Image) -> None:
        self.aspect = image.width / image.height
        grey = np.asarray(squeezed(image.convert("L")), np.float32)
        detail = grey - _blurred(grey, 2.5)
        self.values = detail / np.sqrt(_blurred(detail**2, 5) + _NOISE**2)
        self.digest = hashlib.blake2b(grey.tobytes(), digest_size=_DIGEST_BYTES).digest()
        self.is_blank = grey.min() == grey.max()

    def fingerprint(self) -> bytes:
        return np.packbits(self._spectra([(0, 1)], [(0, 1)]) > 0).tobytes() + self.digest

    @cached_property
    def standard(self) -> Standard:
        strengths = np.linalg.svd(self._spectra([(0, 1)], [(0, 1)]).reshape(FREQUENCIES, -1), compute_uv=False)
        rank = strengths.sum() ** 2 / max((strengths**2).sum(), 1e-9)
        return next(each for each in _STANDARDS if rank >= each.rank and self.values.std() >= each.contrast)

    def likeness(self, fingerprints: Fingerprints) -> Floats:
        """To each, in the framing that suits it best: 1 if all signs agree, and about 0.25 by chance."""
        framings = [*product(_SPANS, _SPANS), self._central_square()]
        spectra = np.concatenate([self._spectra(_SPANS, _SPANS), self._spectra(*zip(framings[-1]))])
        signs = np.concatenate([_signs(fingerprints), _signs(fingerprints) * _MIRRORING])
        scores = signs @ _weights(spectra).T
        best = scores.max(1)
        for row in np.flatnonzero(best > self.standard.same_place - 0.1):
            nudged = (np.add(span, _NUDGES) for span in framings[scores[row].argmax()])
            best[row] = (_weights(self._spectra(*([*map(tuple, spans)] for spans in nudged))) @ signs[row]).max()
        return best.reshape(2, -1).max(0)

    def rough_weights(self) -> Floats:
        """A few framings, and their mirror images."""
        framings = [*zip(_ROUGH_SPANS, _ROUGH_SPANS, strict=True), self._central_square()]
        spectra = np.concatenate([self._spectra([rows], [columns]) for rows, columns in framings])
        return _weights(_lowest(np.concatenate([spectra, spectra * _MIRRORING])))

    def _central_square(self) -> tuple[Span, Span]:
        rows, columns = ((1 - min(1, share)) / 2 for share in (self.aspect, 1 / self.aspect))
        return (rows, 1 - rows), (columns, 1 - columns)

    def _spectra(self, rows: Sequence[Span], columns: Sequence[Span]) -> Floats:
        """One row for each pair of spans."""
        spectra = _waves(*rows) @ self.values @ _waves(*columns).T
        return spectra.reshape(len(rows), FREQUENCIES, len(columns), -1).swapaxes(1, 2).reshape(-1, FREQUENCIES**2)


class Lookout:
    """For a few images, each of which is looked for in many that come one at a time."""

    def __init__(self, outlines: Sequence[Outline]) -> None:
        self._outlines = outlines
        self._rough_weights = np.stack([outline.rough_weights() for outline in outlines])

    def count(self, other: Outline) -> int:
        """How many of them show the same place as `other`."""
        fingerprint = as_fingerprints(other.fingerprint())
        rough = (self._rough_weights @ _lowest(_signs(fingerprint))[0]).max(1)
        likely = [outline for outline, score in zip(self._outlines, rough, strict=True) if score >= _PROMISING]
        return sum(match is not None for match in find_matches(likely, fingerprint))


def read_outline(path: Path) -> Outline:
    return Outline(read_reduced(path, SIDE))


def squeezed(image: Image.Image) -> Image.Image:
    return image.resize((SIDE, SIDE), Image.Resampling.BILINEAR, reducing_gap=3)


def find_matches(outlines: Sequence[Outline], fingerprints: Fingerprints) -> Iterator[Match | None]:
    """Each outline's best match. A rough pass over all fingerprints chooses the few that are compared closely."""
    rough_signs = _lowest(_signs(fingerprints))
    digests = np.ascontiguousarray(fingerprints[:, _SIGN_BYTES:]).view(np.uint64).ravel()
    for outline in outlines:
        rows = np.arange(len(fingerprints))
        if len(equal := rows[digests == np.frombuffer(outline.digest, np.uint64)]) or not len(rows):
            yield Match(int(equal[0]), 1.0, True) if len(equal) and not outline.is_blank else None
            continue
        if len(rows) > _CANDIDATES:
            rows = np.argpartition((outline.rough_weights() @ rough_signs.T).max(0), -_CANDIDATES)[-_CANDIDATES:]
        likeness = outline.likeness(fingerprints[rows])
        best = float(likeness.max())
        match = Match(int(rows[likeness.argmax()]), best, best >= outline.standard.same_image)
        yield match if best >= outline.standard.same_place else None


def as_fingerprints(joined: bytes) -> Fingerprints:
    return np.frombuffer(joined, np.uint8).reshape(-1, FINGERPRINT_BYTES)


def _signs(fingerprints: Fingerprints) -> Floats:
    return (np.unpackbits(fingerprints[:, :_SIGN_BYTES], axis=1).view(np.int8) * 2 - 1).astype(np.float32)


def _lowest(spectra: Floats) -> Floats:
    square = spectra.reshape(-1, FREQUENCIES, FREQUENCIES)[:, :_ROUGH_FREQUENCIES, :_ROUGH_FREQUENCIES]
    return square.reshape(-1, _ROUGH_FREQUENCIES**2)


def _weights(spectra: Floats) -> Floats:
    """A weak frequency's sign is unsure, so it counts for less. No strong one counts for much more than the mean."""
    sizes, ones = np.abs(spectra), np.ones((spectra.shape[1], 1), np.float32)  # products sum rows faster than `sum`
    np.minimum(sizes, sizes @ ones * (2 / len(ones)), out=sizes)
    sizes *= 1 / (sizes @ ones).clip(1e-9)
    return np.copysign(sizes, spectra, out=sizes)


def _blurred(image: Floats, sigma: float) -> Floats:
    return _gaussian(sigma) @ image @ _gaussian(sigma).T


@cache
def _gaussian(sigma: float) -> Floats:
    distances = np.abs(np.arange(SIDE)[:, None] - np.arange(SIDE)) / sigma
    weights = np.exp(-0.5 * distances**2) * (distances < 4)
    return (weights / weights.sum(1, keepdims=True)).astype(np.float32)


@lru_cache(256)
def _waves(*spans: Span) -> Floats:
    """Cosines across each span, fading towards its ends, where borders and crops differ."""
    starts, stops = np.array(spans).T[..., None, None]
    places = ((np.arange(SIDE) + 0.5) / SIDE - starts) / (stops - starts)
    fading = np.sin(np.pi / 2 * np.clip(np.minimum(places, 1 - places) / 0.2, 0, 1)) ** 2
    waves = fading * np.cos(np.pi * np.arange(1, FREQUENCIES + 1)[:, None] * places)
    return waves.reshape(-1, SIDE).astype(np.float32)
