"""Configs as earlier versions wrote them. A config has no version, so each step leaves a current one as it is."""

from typing import Any

_BASELINES = "sirr_bench.methods.baselines"
_RDDM, _LIGHT = "sirr_bench.methods.rddm.RDDM", "sirr_bench.methods.compact.Light"
_RENAMED = {
    f"{_BASELINES}.zhang.Zhang": f"{_BASELINES}.zhang.ZhangNetwork",
    f"{_BASELINES}.corrn.CoRRN": f"{_BASELINES}.corrn.CoRRNetwork",
    f"{_BASELINES}.dsrnet.DSRNet": f"{_BASELINES}.dsrnet.DSRNetwork",
    # Other names of the same class. Layers of a config only merge if they spell it alike.
    "sirr_bench.methods.rddm.method.RDDM": _RDDM,
    "sirr_bench.Supervised": "sirr_bench.methods.supervised.Supervised",
}
#: What each value of RDDM's former `network` setting now is, and the setting that only the other network had.
NETWORKS = {"paper": (_RDDM, "view_sizes"), "light": (_LIGHT, "linear_attention")}


def renamed(settings: Any) -> Any:
    """The settings, with each class under its present name."""
    if isinstance(settings, dict):
        return {key: renamed(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [renamed(value) for value in settings]
    return _RENAMED.get(settings, settings) if isinstance(settings, str) else settings


def migrated(config: dict[str, Any]) -> dict[str, Any]:
    """A whole config, with all its layers merged, in its present form."""
    config = renamed(config)
    match config.get("model"):
        case {"class_path": str(name), "init_args": {"network": str(network), **others}} if (
            name in (_RDDM, _LIGHT) and network in NETWORKS
        ):
            method, unused = NETWORKS[network]
            others.pop(unused, None)
            config["model"] = {"class_path": method, "init_args": others}
    return config
