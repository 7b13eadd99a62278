"""Turning a baseline's original checkpoint into one of ours."""

from pathlib import Path

from sirr_bench._system.files import require_free_output
from sirr_bench.checkpoints.format import EXPORT_SUFFIX, Origin, write_weights
from sirr_bench.config.sections import FIT
from sirr_bench.config.settings import Settings
from sirr_bench.errors import require
from sirr_bench.methods.baselines.original_weights import ORIGINALS
from sirr_bench.methods.supervised import Supervised


def import_checkpoint(
    method: str,
    source: Path,
    out: Path,
    config_name: str | None = None,
    vgg_weights: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write a checkpoint for `test`, `predict` and `--init_weights`. The network's frozen VGG goes into it."""
    require(
        method != "zhang", "Zhang et al.'s weights are a TensorFlow 1 file, which is not imported. Train it by `fit`."
    )
    require(
        method in ORIGINALS, f"There is no baseline named {method!r} to import. Choose from: {', '.join(ORIGINALS)}."
    )
    require_free_output(out, source, overwrite=overwrite)
    require(out.suffix != EXPORT_SUFFIX, f"--out is a .ckpt file. `weights export` then makes {out.name} from it.")
    override = {"model.init_args.vgg_weights": vgg_weights} if vgg_weights else {}
    settings = Settings.read(FIT, config_name or f"baselines/{method}/paper.yaml", overrides=override)
    model = settings.build("model")
    require(isinstance(model, Supervised), f"{config_name} is not the config of a baseline.")
    require(model.vgg_weights != "random", "The authors' weights were trained on the real VGG, not on a random one.")
    ORIGINALS[method].load(model.network, source)
    for vgg in model.frozen_backbones():
        vgg.load(model.vgg_weights)
    model.adversarial = None
    write_weights(out, model.state_dict(), Origin(settings.config, [ORIGINALS[method].training_data(source)]))
