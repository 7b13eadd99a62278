"""Reading the baselines' original checkpoints into our networks, strictly."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from sirr_bench._system.files import content_hash
from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.errors import require
from sirr_bench.methods.baselines import original_names as names

Parts = dict[str, Any]


@dataclass(frozen=True)
class Original:
    """How one baseline's authors save their network."""

    rules: names.Rules
    #: What each file that they released was trained on, by its name. The method's card says the same.
    released: dict[str, str]
    read: Callable[[Path], Parts] = read_foreign
    #: Our tensors that their files lack: a frozen VGG, and batch norm's step counter, which nothing reads.
    absent: str = r"vgg\..*"
    #: Their tensors that we do not need.
    spare: str = ""

    def sources(self, network: nn.Module) -> dict[str, list[str]]:
        """For each of the network's tensors that their files hold, the names of those that it is stacked from."""
        held = [name for name in network.state_dict() if not re.fullmatch(self.absent, name)]
        return {name: names.original_names(name, self.rules) for name in held}

    def load(self, network: nn.Module, path: Path) -> None:
        sources = self.sources(network)
        needed = {name for stack in sources.values() for name in stack}
        found = _tensors(self.read(path), {name.partition(".")[0] for name in needed})
        missing = sorted(needed - found.keys())
        extra = sorted(name for name in found.keys() - needed if not re.fullmatch(self.spare, name))
        mismatch = f"{path} is not the authors' checkpoint of this {type(network).__name__}"
        advice = "Check the method, and whether its card names a --config for this file."
        require(
            not missing and not extra,
            f"{mismatch}: {len(missing)} missing {missing[:2]}, {len(extra)} unexpected {extra[:2]}. {advice}",
        )
        own, state = network.state_dict(), {}
        for name, stack in sources.items():
            shape = torch.Size([len(own[name]) // len(stack), *own[name].shape[1:]])
            for source in stack:
                fits = _long_sides(found[source].shape) == _long_sides(shape)
                require(fits, f"{mismatch}: {source} has the shape {list(found[source].shape)}. {advice}")
            state[name] = torch.cat([found[source].reshape(shape) for source in stack])
        network.load_state_dict(own | state)

    def training_data(self, path: Path) -> str:
        """What results say of an imported file. Nothing inside it tells, so its name has to."""
        known = self.released.get(path.name)
        data = f"the authors' file of that name was trained on {known}" if known else "its training data are unknown"
        return f"imported from {path.name} (SHA-256 {content_hash(path)[:12]}); {data}"


def _tensors(content: Parts, parts: set[str]) -> dict[str, Tensor]:
    return {
        f"{part}.{str(name).removeprefix('module.')}": tensor  # DataParallel adds that prefix
        for part in parts
        if isinstance(content.get(part), dict)
        for name, tensor in content[part].items()
        if isinstance(tensor, Tensor)
    }


def _long_sides(shape: torch.Size) -> list[int]:
    """A linear layer and a 1×1 convolution differ only in sides of one."""
    return [side for side in shape if side != 1]


def _read_ibcln(path: Path) -> Parts:
    require(
        "G_T" in path.name,
        f"IBCLN's weights are two files. Give final_net_G_T.pth, with final_net_G_R.pth beside it, not {path}.",
    )
    return {"G_T": read_foreign(path), "G_R": read_foreign(path.with_name(path.name.replace("G_T", "G_R")))}


def _read_dsrnet(path: Path) -> Parts:
    content = read_foreign(path)
    return content if "weight" in content else {"weight": content}


_VOC_AND_REAL = "PASCAL VOC mixtures and Zhang et al.'s real pairs"
_TESTED = "by a script that scores the test sets every epoch"

ORIGINALS = {
    "corrn": Original(
        names.CORRN,
        {"model_J18.pth.tar": "synthetic mixtures alone"},
        absent=r".*\.num_batches_tracked",
        spare=r".*\.num_batches_tracked",
    ),
    "errnet": Original(names.ERRNET, {"errnet_060_00463920.pt": _VOC_AND_REAL}),
    "ibcln": Original(
        names.IBCLN,
        {"final_net_G_T.pth": "synthetic mixtures, Zhang et al.'s real pairs and Nature's training pairs"},
        _read_ibcln,
    ),
    "dong": Original(names.DONG, {}, lambda path: {"model": read_foreign(path)}),
    "ytmt": Original(names.YTMT, {"ytmt_uct_sirs_68_077_00595364.pt": f"{_VOC_AND_REAL}, {_TESTED}"}),
    "dsrnet": Original(
        names.DSRNET,
        {
            "dsrnet_l_epoch18.pt": f"{_VOC_AND_REAL}, {_TESTED}",
            "dsrnet_l_4000_epoch33.pt": f"{_VOC_AND_REAL}, with Nature's training pairs, {_TESTED}",
        },
        _read_dsrnet,
        spare=r"weight\.lrm\..*\.seq_l\..*",
    ),
}
