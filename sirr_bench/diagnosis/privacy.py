"""Taking out of a text what should not be pasted in public."""

import getpass
import os
import platform
import re
from contextlib import suppress
from pathlib import Path

_SECRET_NAME = r"token|secret|passw|credential|api[_-]?key|access[_-]?key|private[_-]?key|[_-]key\b|authorization"
_HIDDEN = "<hidden>"
_PATTERNS = {
    r"(?<=://)[^/\s]+(?=@)": _HIDDEN,  # a login in an address
    r"(://[^\s?]+\?)\S+": rf"\1{_HIDDEN}",  # a signed address's query
    r"\b(hf_[A-Za-z0-9]{20,}|wandb_\w{30,}|[0-9a-f]{40})\b": _HIDDEN,  # logins, which files may hold
    rf"(?i)((?:{_SECRET_NAME})(?:ord)?['\"]?\s*[=:]\s*(?:Bearer |Basic )?|Bearer )\S+": rf"\1{_HIDDEN}",
    r"[^\s\"']*[/\\](site|dist)-packages[/\\]": "",
}


def public(text: str, folders: dict[Path, str]) -> str:
    """Without secrets, the home folder, and the user's and the machine's names. `folders` get the names given."""
    for name, value in os.environ.items():
        if re.search(_SECRET_NAME, name, re.IGNORECASE) and len(value) >= 8:  # a shorter one is a switch
            text = text.replace(value, _HIDDEN)
    for folder, name in {**folders, Path.home(): "~"}.items():
        for form in (folder.resolve(), folder) if folder.name else ():
            text = re.sub(re.escape(str(form)) + r"(?![\w-])", name, text)
    for pattern, replacement in _PATTERNS.items():
        text = re.sub(pattern, replacement, text)
    names = {platform.node(): "<host>", platform.node().partition(".")[0]: "<host>", Path.home().name: "<user>"}
    with suppress(KeyError, OSError):  # a container's user may have no name
        names[getpass.getuser()] = "<user>"
    for name, replacement in names.items():
        if name not in ("", "root"):  # which names nobody, and is a word of many messages
            text = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", replacement, text)
    return text
