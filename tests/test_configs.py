import pytest

from sirr_bench.config.files import load_config, merge
from sirr_bench.errors import UserError


def test_mappings_merge_and_lists_replace():
    merged = merge({"data": {"test": ["a", "b"], "batch_size": 2}}, {"data.test": ["c"]})
    assert merged == {"data": {"test": ["c"], "batch_size": 2}}


def test_another_class_starts_from_its_own_defaults():
    base = {"model": {"class_path": "a.A", "init_args": {"x": 1}}}
    assert merge(base, {"model": {"init_args": {"y": 2}}})["model"]["init_args"] == {"x": 1, "y": 2}
    assert merge(base, {"model": {"class_path": "b.B"}}) == {"model": {"class_path": "b.B"}}


def test_init_args_may_be_left_out_as_on_the_command_line():
    base = {"model": {"class_path": "a.A", "init_args": {"x": 1, "y": 1}}}
    assert merge(base, {"model.y": 2}) == merge(base, {"model.init_args.y": 2})


def test_a_file_from_notepad_extends_a_shipped_config_from_anywhere(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes("extends: rddm/paper.yaml\r\n\r\nname: Été\r\n".encode("utf-8-sig"))
    assert load_config(path) == load_config("rddm/paper.yaml") | {"name": "Été"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: a.yaml", "extends itself"),
        ("a: [", "not valid YAML"),
        ("", "settings"),
        ("data: {a: 1}\nseed: 1\ndata: {b: 1}", "line 3: `data` appears twice"),
        ("extend: b.yaml", "`extend` is not a setting"),
        ("data:\n\tseed: 1", "line 2"),
        ("name: Été", "Save it as UTF-8"),
        ("name: 2024-13-01", "Put it in quotes"),
        ("extends: b.yaml", "b.yaml"),
    ],
)
def test_bad_files_are_named(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text, encoding="cp1252")
    with pytest.raises(UserError, match=message):
        load_config(tmp_path / "a.yaml")


def test_init_args_whose_lines_are_commented_out_change_nothing():
    base = {"model": {"class_path": "a.A", "init_args": {"x": 1}}}
    assert merge(base, {"model": {"init_args": None}}) == base
