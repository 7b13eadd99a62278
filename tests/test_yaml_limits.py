import pytest

from sirr_bench.config.yaml_files import read_yaml
from tests.running import refusal


def aliases(levels, uses):
    layers = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * uses)}]" for n in range(1, levels))
    return f"{{a0: &a0 [x], {', '.join(layers)}}}"


TOO_MUCH = {
    "aliases of aliases": (aliases(12, 9), "50,000 values"),
    "one long text many times": (f"{{a: &a {'x' * 9000}, b: [{', '.join(['*a'] * 200)}]}}", "1 MB"),
    "deep": ("[" * 3000 + "]" * 3000, "32 levels"),
    "deep through aliases": (aliases(40, 1), "32 levels"),
    "inside itself": ("&a {a: *a}", "32 levels"),
    "large": ("x" * 1_000_001, "1 MB"),
}


@pytest.mark.parametrize("kind", TOO_MUCH)
def test_the_limits_hold_for_files_and_for_the_command_line(kind, tmp_path, capsys):
    value, limit = TOO_MUCH[kind]
    (tmp_path / "a.yaml").write_text(f"extends: rddm/debug.yaml\ndata:\n  pairs: {value}\n")
    for words in (("--config", tmp_path / "a.yaml"), ("--data.pairs", value), (f"--data.pairs={value}",)):
        message = refusal(capsys, "fit", "--config", "rddm/debug.yaml", "--out", tmp_path / "run", *words)
        assert limit in message
        assert message.count("\n") == 1


def test_ordinary_aliases_and_the_deepest_nesting_allowed_are_read(tmp_path):
    (tmp_path / "a.yaml").write_text(f"a: &a {{x: 1}}\nb: {{<<: *a, y: 2}}\nc: {'[' * 31}{']' * 31}\n")
    assert read_yaml(tmp_path / "a.yaml")["b"] == {"x": 1, "y": 2}
