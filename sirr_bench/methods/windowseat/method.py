"""WindowSeat as a method: its settings, where its weights are, and what it needs to run."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar, get_args

import torch
from torch import Tensor, nn

from sirr_bench.batch import Observation, Prediction
from sirr_bench.data.randomness import derive_seed
from sirr_bench.errors import require
from sirr_bench.methods.latent import libraries
from sirr_bench.methods.latent.pretrained import Pretrained
from sirr_bench.methods.latent.sources import find_folder
from sirr_bench.methods.latent.stand_ins import cached_stand_in
from sirr_bench.methods.tiling import Place
from sirr_bench.methods.windowseat.network import ADAPTER, BACKBONE, Network, NumberFormat
from sirr_bench.methods.windowseat.stand_in import save_stand_in
from sirr_bench.methods.windowseat.tiles import in_tiles

HUB_BACKBONE = "Qwen/Qwen-Image-Edit-2509"
HUB_ADAPTER = "huawei-bayerlab/windowseat-reflection-removal-v1-0"


class WindowSeat(Pretrained):
    """One step of Qwen-Image-Edit's transformer with a LoRA. For inference only. The defaults are the authors'.

    Args:
        backbone: A repository on the Hugging Face hub, or a folder in diffusers' format. `debug` is a stand-in.
        adapter: The same, for the LoRA and its prompt's embedding.
        number_format: How the transformer's weights are held. `nf4` needs a GPU; it and `bf16` compute in bfloat16.
        more_tiles: Cut a large image into up to 4×4 tiles, and not into squares of its shorter side.
    """

    works_on_small_copies = True
    parts: ClassVar = {"adapter": ADAPTER, "backbone": tuple(BACKBONE)}  # the smaller download first
    network: Network

    def __init__(
        self,
        backbone: str = HUB_BACKBONE,
        adapter: str = HUB_ADAPTER,
        number_format: NumberFormat = "nf4",
        more_tiles: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        known = get_args(NumberFormat)
        require(number_format in known, f"number_format must be one of {', '.join(known)}, not {number_format}.")
        self.names = {"adapter": adapter, "backbone": backbone}
        self.number_format, self.more_tiles = number_format, more_tiles

    def require_runnable(self) -> None:
        is_quantized = self.number_format == "nf4"
        self._require_libraries("peft", *["bitsandbytes"] * is_quantized)
        require(
            not is_quantized or torch.cuda.is_available(),
            "WindowSeat's 4-bit weights need a CUDA GPU, and there is none. --model.number_format bf16 runs without "
            "one, in over 40 GB of memory.",
        )

    def locate(self) -> dict[str, Path]:
        return {setting: self._folder(setting, name) for setting, name in self.names.items()}

    def _folder(self, setting: str, name: str) -> Path:
        if name != "debug":
            return find_folder(name, self.parts[setting], setting)
        self._require_libraries("peft")
        note = "The model is a tiny stand-in with random weights, not WindowSeat."
        return cached_stand_in("windowseat-debug", save_stand_in, note)

    @staticmethod
    def _require_libraries(*names: str) -> None:
        absent = " and ".join(name for name in names if not find_spec(name))
        require(not absent, f"WindowSeat needs {absent}. In sirr-bench's folder, run: pip install '.[windowseat]'")

    def load_network(self, **folders: Path) -> Network:
        return Network.load(**folders, number_format=self.number_format)

    def released_shapes(self) -> Network:
        """The backbone's alone: only the adapter's own files give its rank."""
        vae, transformer = (libraries.find(name)() for name in BACKBONE.values())
        return Network(vae, transformer, torch.empty(0), 0)

    def released_name(self) -> str:
        return "windowseat" * (self.names["adapter"] == HUB_ADAPTER)

    def compiled_parts(self) -> list[nn.Module]:
        return [self.network.transformer]

    def separate(self, observation: Observation) -> Prediction:
        def clean(tile: Tensor, place: Place) -> Tensor:
            rows, columns = place
            return self.network(tile, [derive_seed(seed, rows.start, columns.start) for seed in observation.seeds])

        return Prediction(in_tiles(clean, observation.mixture, self.network.resolution, self.more_tiles))
