"""Pretrained models in diffusers' format: finding them in a folder or on the Hugging Face hub, and reading them."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from torch import OutOfMemoryError, nn

from sirr_bench._system import environment
from sirr_bench._system.files import content_hash
from sirr_bench.errors import UserError, require
from sirr_bench.methods.latent import libraries

#: A hub repository holds each model several times over. These are the files of one copy, and none is a pickle.
_PART_FILES = (
    "*.json",
    "merges.txt",
    "model.safetensors",
    "diffusion_pytorch_model.safetensors",
    "diffusion_pytorch_model-?????-of-?????.safetensors",
)
_ADVICE = "Copy or download it again."


def find_folder(name: str, parts: Iterable[str], setting: str) -> Path:
    """The folder, or hub repository, that the model's `setting` names. Only `parts` are downloaded.

    A part is a model's subfolder or, if it has a suffix, one file.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    from huggingface_hub import snapshot_download

    patterns = [part if Path(part).suffix else f"{part}/{file}" for part in parts for file in _PART_FILES]
    try:
        if not environment.offline():
            _announce(name, patterns)
        return Path(snapshot_download(name, allow_patterns=patterns, local_files_only=environment.offline()))
    except Exception as error:  # the hub's errors and its HTTP client's share no narrower class
        cause = environment.why_offline() or str(error).strip().partition("\n")[0]
        raise UserError(
            f"The {setting} {name} is not a folder or in the Hugging Face cache, and was not downloaded ({cause}). "
            "Where there is network access, `sirr-bench weights fetch --config YOUR_CONFIG`, or with --ckpt_path, puts "
            "just the files that it needs in that cache (HF_HOME). "
            f"Or give a folder in diffusers' format as --model.init_args.{setting}."
        ) from error


def _announce(name: str, patterns: list[str]) -> None:
    from huggingface_hub import constants, snapshot_download

    with suppress(Exception):  # without the hub, the download itself takes the cache's copy or says why it cannot
        files: Any = snapshot_download(name, allow_patterns=patterns, dry_run=True)
        if size := sum(file.file_size for file in files if file.will_download):
            print(f"Downloading {size / 1e9:.2f} GB of {name} into {constants.HF_HUB_CACHE}.", file=sys.stderr)


def require_part(folder: Path, part: str) -> Path:
    kind = "file" if Path(part).suffix else "folder"
    require((folder / part).exists(), f"The model in {folder} has no {kind} `{part}`. {_ADVICE}")
    return folder / part


@contextmanager
def reading(folder: Path, part: str) -> Iterator[Path]:
    """Yields the part's path. Whatever goes wrong in reading it becomes one message."""
    path = require_part(folder, part)
    try:
        with libraries.quietly():
            yield path
    except UserError:
        raise
    except (MemoryError, OutOfMemoryError) as error:
        raise UserError(f"Memory ran out while {path} was loaded. It needs a larger machine or GPU.") from error
    except Exception as error:  # the libraries, safetensors and tokenizers share no narrower class
        raise UserError(f"Cannot read {path}: {str(error).strip()[:300]} {_ADVICE}") from error


def load_part(folder: Path, part: str, class_name: str, **options: Any) -> Any:
    """In float32, unless `options` give a type. The libraries would fill in missing weights at random: an error."""
    reader = libraries.find(class_name)
    if class_name.startswith("transformers."):  # on a GPU it would replace layers by code that it fetches from the hub
        options["use_kernels"] = False
    with reading(folder, part) as path:
        if not issubclass(reader, nn.Module):
            return reader.from_pretrained(path)
        model, report = reader.from_pretrained(path, output_loading_info=True, **options)
    require_none_missing(path, report["missing_keys"])
    return model if "torch_dtype" in options else model.float()


def require_none_missing(path: Path, missing: Iterable[str]) -> None:
    names = sorted(missing)
    require(not names, f"{path} lacks {len(names)} weights, such as {names[:2]}. {_ADVICE}")


def digest(paths: Iterable[Path]) -> str:
    """A SHA-256 of the weights in these files and folders, which is the same wherever they lie."""
    files = [file for path in paths for file in ([path] if path.is_file() else path.iterdir())]
    hashes = [_hash(file) for file in files if file.match("*.safetensors") and len(file.suffixes) == 1]  # no `.fp16`
    return hashlib.sha256("".join(sorted(hashes)).encode()).hexdigest()


def _hash(file: Path) -> str:
    """The hub's cache links a large file to one that is named by its SHA-256, which spares reading it."""
    name = file.resolve().name
    return name if file.resolve().parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", name) else content_hash(file)
