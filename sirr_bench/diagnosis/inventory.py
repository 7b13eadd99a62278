"""Which weights, sets and logins are on the machine."""

import os
from collections.abc import Callable
from functools import partial

import torch
from huggingface_hub.constants import HF_TOKEN_PATH
from lightning.pytorch.utilities.model_helpers import is_overridden
from requests.utils import get_netrc_auth

from sirr_bench._system.environment import data_root
from sirr_bench.checkpoints.released import released_models
from sirr_bench.config.files import shipped_named
from sirr_bench.config.sections import PREDICT
from sirr_bench.config.settings import Settings
from sirr_bench.data.sets.checks import check_root
from sirr_bench.data.sets.set_files import named_sets
from sirr_bench.diagnosis.report import Finding
from sirr_bench.methods.base import Method
from sirr_bench.methods.compact.encoder_file import DINOV2, locate
from sirr_bench.metrics.weights import WEIGHT_FILES, weights_path
from sirr_bench.preflight import Needs, Stage


def take(_: str) -> list[Finding]:
    models = {name: model.is_cached for name, model in released_models().items() if model.files}
    return [
        _listed("metrics' weights", {name: weights_path(name).is_file() for name in WEIGHT_FILES}),
        _listed("pretrained parts", _pretrained_parts()),
        _listed("released models", models),
        _sets(),
        _listed("logins (not tried)", _logins()),
    ]


def _pretrained_parts() -> dict[str, bool]:
    """Those that the papers' recipes, the released diffusion models and the bundled model start from."""
    finders: dict[str, Callable[[], object]] = {"DINOv2": partial(locate, DINOV2)}
    for config in [*shipped_named("paper.yaml").values(), *shipped_named("released.yaml").values()]:
        settings = Settings.read(PREDICT, config)
        with torch.device("meta"):
            method: Method = settings.build("model")
        finders |= {name.split()[-1]: find for name, find in method.training_weights().items()}
        if is_overridden("external_files", method, Method):
            finders[f"{settings.name}'s"] = method.external_files
    needs = Needs()
    for name, find in finders.items():
        needs.add(name, Stage.WEIGHTS, find)
    lacking = needs.lacking()
    return {name: name not in lacking for name in finders}


def _sets() -> Finding:
    root = data_root()
    if not (root and root.is_dir()):
        return Finding("sets", f"SIRR_BENCH_DATA {'is no folder' if root else 'is not set'}")
    whole = {copy.name: True for copy in check_root(root, decode=False) if not copy.faults}
    return _listed("sets", {name: False for name, named in named_sets().items() if named.page} | whole)


def _logins() -> dict[str, bool]:
    """Where the libraries keep them. Their own functions may ask a server."""
    in_netrc = get_netrc_auth(os.environ.get("WANDB_BASE_URL") or "https://api.wandb.ai")
    return {
        "W&B": any([*map(os.environ.get, ("WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE")), in_netrc]),
        "Hugging Face": bool(os.environ.get("HF_TOKEN")) or os.access(HF_TOKEN_PATH, os.R_OK),
    }


def _listed(name: str, is_there: dict[str, bool]) -> Finding:
    kinds = {"there": [x for x in is_there if is_there[x]], "absent": [x for x in is_there if not is_there[x]]}
    return Finding(name, "; ".join(f"{kind}: {', '.join(names)}" for kind, names in kinds.items() if names))
