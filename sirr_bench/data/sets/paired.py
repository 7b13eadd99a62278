"""The layout with one folder a layer, in which the files of one image share a stem."""

from dataclasses import dataclass
from pathlib import Path

from sirr_bench._system.image_files import SIDECARS, list_files
from sirr_bench.data.sets.captions import annotated
from sirr_bench.data.sets.folders import images_by_id, plain, subfolders
from sirr_bench.data.sets.samples import Sample, listing
from sirr_bench.errors import require

UNFINISHED = "UNFINISHED"  # a file that lies in a set while it is being written

# The names that the folders of mixture, transmission and reflection go by, as `plain` spells them.
_NAMINGS = (
    (
        ("blended", "blend", "mixture", "input"),
        ("transmissionlayer", "transmission", "gt", "groundtruth", "target"),
        ("reflectionlayer", "reflection"),
    ),
    (("testb",), ("testa1",), ()),  # Nature's test split
    (("naturali",), ("naturalt",), ()),  # Nature's training split
)


@dataclass(frozen=True)
class PairedFolder:
    mixture: Path
    transmission: Path
    reflection: Path | None
    rivals: tuple[Path, ...]  # folders that claim the same layer

    @property
    def folder(self) -> Path:
        return self.mixture.parent

    def samples(self) -> list[Sample]:
        """Every image, paired by id."""
        require(
            not (self.folder / UNFINISHED).exists(),
            f"{self.folder} is a set that `data synth` has not finished. Run the same command again.",
        )
        require(not self.rivals, f"{listing(self.rivals)} are names for the same layer. Move one away.")
        mixtures = images_by_id(self.mixture)
        require(mixtures, f"{self.mixture} holds no images. Put the mixtures there.")
        transmissions = self._partners(mixtures, self.transmission)
        others = _other_files(self.mixture, mixtures) & _other_files(self.transmission, transmissions)
        require(not others, f"{self.folder} has pairs that are no images: {listing(others)}. Convert or move them.")
        reflections = self._partners(mixtures, self.reflection) if self.reflection else {}
        samples = [Sample(key, key, path, transmissions[key], reflections.get(key)) for key, path in mixtures.items()]
        neighbours = [other.mixture for other in paired_folders(self.folder) if other != self]
        their_ids = {image_id for neighbour in neighbours for image_id in images_by_id(neighbour)}
        return annotated(samples, self.folder, their_ids.__contains__)

    def _partners(self, mixtures: dict[str, Path], layer: Path) -> dict[str, Path]:
        partners = images_by_id(layer)
        faults = [
            f"{folder} has no partner for {listing(unpaired)}."
            for folder, own, others in ((layer, partners, mixtures), (self.mixture, mixtures, partners))
            if (unpaired := [path.relative_to(self.folder) for key, path in others.items() if key not in own])
        ]
        require(
            not faults, f"{' '.join(faults)} Partners have the same name but for the extension: add or remove them."
        )
        return partners


def _other_files(layer: Path, images: dict[str, Path]) -> set[str]:
    """The names of the files that neither are images nor go with one."""
    stems = {path.stem for path in images.values()}
    files = list_files(layer, recursive=True)
    return {path.name for path in files if path.stem not in stems and path.suffix.lower() not in {"", *SIDECARS}}


def paired_folders(folder: Path) -> list[PairedFolder]:
    """The sets whose layers lie directly in `folder`. Nature's download has two."""
    inner = subfolders(folder)
    found = []
    for naming in _NAMINGS:
        mixture, transmission, reflection = ([path for path in inner if plain(path.name) in names] for names in naming)
        if mixture and transmission:
            rivals = tuple(path for paths in (mixture, transmission, reflection) if len(paths) > 1 for path in paths)
            found.append(PairedFolder(mixture[0], transmission[0], reflection[0] if reflection else None, rivals))
    return found
