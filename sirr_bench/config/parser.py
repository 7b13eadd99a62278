"""jsonargparse, with each mistake reported in one line that names its key."""

import re
import warnings
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn

from jsonargparse import ArgumentParser, Namespace

from sirr_bench.errors import UserError, require

_TYPE_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "str": "text",
    "list": "a list in [brackets]",
    "tuple": "a list in [brackets]",
    "dict": "a mapping in {braces}",
}
_UNKNOWN = re.compile(
    r"Option '(?P<key>.*)' is not accepted|Group '(?P<group>.*)' does not accept option '(?P<inner>.*)'"
    r"|unrecognized arguments: (?P<option>[^\s=]+).*"
)
# The lines of jsonargparse's report on a union that say nothing about the cause.
_FRAME = re.compile(r"Does not validate|Subtypes:|Errors:|Given value|Expected a path but|Problem with given|$")


class Parser(ArgumentParser):
    """jsonargparse makes a further one, with `exit_on_error` off, for the arguments of each class in a config."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["print_config"] = None  # ours prints the layered settings
        super().__init__(*args, **kwargs)
        self.allow_abbrev = False  # or `--trainer.max_step` would pass

    def error(self, message: str, ex: Exception | None = None) -> NoReturn:
        explained = self._explain(message)
        if not self.exit_on_error:
            super().error(explained, ex)  # the parser above adds its own key
        raise UserError(explained) from ex

    def parse_object(self, obj: Any, *args: Any, **kwargs: Any) -> Namespace:
        for section in (self.groups or {}).keys() & obj.keys() if self.exit_on_error else ():
            require(  # jsonargparse would take a section whose lines are all commented out for the defaults
                isinstance(obj[section], dict | str | Namespace),
                f"`{section}` must hold settings by name. If it has none, remove its line.",
            )
        return super().parse_object(obj, *args, **kwargs)

    def parse_layers(self, config: dict[str, Any], arguments: Sequence[str] = ()) -> Namespace:
        """A command line over a config. Defaults come last, so a class that it names does not inherit another's."""
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", category=DeprecationWarning)  # about version 5, which is ruled out
            if not arguments:
                return self.parse_object(config)
            below = self.parse_object(config, defaults=False, _skip_required=True)
            return self.parse_args(list(arguments), namespace=below)

    def instantiate(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().instantiate(*args, **kwargs)
        except ValueError as error:
            # Under a union type, a constructor's own error comes wrapped in a report on every type that was tried.
            own = error.__cause__ if error.__cause__ and _FRAME.match(str(error)) else error
            if isinstance(own, ValueError):
                raise UserError(f"The settings cannot be used: {str(own).removesuffix('.')}.") from own
            raise own from None  # a fault in the class's code keeps its traceback

    def _explain(self, message: str) -> str:
        """A line that starts with the key in backticks, or the message itself if it is of no known kind."""
        if unknown := _UNKNOWN.fullmatch(message):
            key = unknown["option"] or unknown["key"] or f"{unknown['group']}.{unknown['inner']}"
            return f"`{key}` is not {'an option' if unknown['option'] else 'a setting'}.{self._hint(key)}"
        if missing := re.fullmatch(r"the following arguments are required: (.*)", message):
            return " ".join(f"`{self._as_typed(key)}` is required." for key in missing[1].split(", "))
        if wrong := re.fullmatch(r'Parser key "(.*?)"(?: element \d+)?:(.*)', message, re.DOTALL):
            return _wrong_value(wrong[1], wrong[2])
        return message

    def _as_typed(self, key: str) -> str:
        return f"--{key}" if self.exit_on_error and f"--{key}" in self._option_string_actions else key

    def _hint(self, key: str) -> str:
        known = [name.removeprefix("--") for name in self._option_string_actions if name.startswith("--")]
        if close := get_close_matches(key.lstrip("-"), known, n=2, cutoff=0.65):
            return f" Did you mean {' or '.join('--' * key.startswith('-') + name for name in close)}?"
        return " --help lists them." if self.exit_on_error else ""


def _wrong_value(key: str, report: str) -> str:
    lines = [line.strip().removeprefix("- ") for line in report.splitlines()]
    causes = [line.partition(". Got value: ")[0] for line in lines if not _FRAME.match(line)]
    if inner := next((cause for cause in causes if cause.startswith("`")), None):
        entry = ".*" * ("Subtypes: [dict[" in report)  # jsonargparse does not say which entry of a mapping
        return f"`{key}{entry}.{inner[1:].removeprefix('--')}"
    if own := [cause for cause in causes if not cause.startswith("Expected a")]:
        return f"`{key}` cannot be used: {own[0].removesuffix('.')}."
    given = re.search(r"(?:Got|Given) value: (.*)", report)
    wanted = " or ".join(dict.fromkeys(_in_words(causes)))
    advice = " Put it in quotes." if wanted == "text" else ""
    return f"`{key}` must be {wanted}{f', not {given[1]}' if given else ''}.{advice}"


def _in_words(expectations: Iterable[str]) -> Iterable[str]:
    for line in expectations:
        if named := re.fullmatch(r"Expected a <class '(.*)'>", line):
            yield from [_TYPE_WORDS.get(named[1], named[1])] * (named[1] != "NoneType")
        elif choices := re.fullmatch(r"Expected a typing\.Literal\[(.*)\]", line):
            yield from choices[1].replace("'", "").split(", ")
        elif "dot import path" in line:
            yield "a class's import path"
        else:
            yield line.removeprefix("Expected ")
