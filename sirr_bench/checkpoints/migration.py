"""Bringing a checkpoint of an earlier format up to the present one, in memory."""

from typing import Any

from sirr_bench.config.recording import leaves
from sirr_bench.errors import require

FORMAT_VERSION = 2
#: The key of our own entry in Lightning's checkpoint.
ENTRY = "sirr_bench"
#: Where the raw weights are when `state_dict` holds their average, as Lightning's `WeightAveraging` has it.
RAW_WEIGHTS = "current_model_state"

_ENDLESS = "trained_in_one_endless_epoch"


def migrate(content: dict[str, Any], name: object = "The checkpoint") -> None:
    entry = content[ENTRY]
    version = entry["format_version"]
    require(
        version <= FORMAT_VERSION,
        f"{name} has format version {version}, and this sirr-bench reads up to {FORMAT_VERSION}. Upgrade it.",
    )
    if version == 1:
        _from_version_1(content)
    entry["format_version"] = FORMAT_VERSION


def _from_version_1(content: dict[str, Any]) -> None:
    """It kept the raw weights in `state_dict`, and the best score, negated if lower is better, in another callback."""
    if average := content.pop("ema", None):
        content[RAW_WEIGHTS] = content["state_dict"]
        content["state_dict"] = content["state_dict"] | average
    saving = content.get("callbacks", {}).pop("Saving", None)
    if saving and saving["best"] > float("-inf"):
        score = saving["best"] * (-1 if saving["select_by"] in ("lpips", "niqe", "fid", "lmse") else 1)
        content["callbacks"]["BestCheckpoint"] = {"monitor": f"val/{saving['select_by']}", "score": score}
        if "real89" in leaves(content[ENTRY]["config"].get("data", {}).get("pairs")):  # it was split by other scenes
            content["callbacks"]["BestCheckpoint"]["input"] = float("nan")
    content[_ENDLESS] = "loops" in content


def count_epochs(content: dict[str, Any], data: Any) -> None:
    """Version 1 trained in one epoch without end. Divide its batches into the epochs of the run that goes on."""
    if not content.pop(_ENDLESS, False) or not hasattr(data, "batches_per_epoch"):
        return
    loop = content["loops"]["fit_loop"]
    batches = loop["epoch_loop.batch_progress"]
    epochs = batches["total"]["processed"] // data.batches_per_epoch
    batches["current"] = {stage: count - epochs * data.batches_per_epoch for stage, count in batches["total"].items()}
    begun = {"ready": epochs + 1, "started": epochs + 1, "processed": epochs, "completed": epochs}
    loop["epoch_progress"] = {"total": begun, "current": dict(begun)}
