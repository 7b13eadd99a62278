import pytest

from sirr_bench.data.sets.captions import write_captions, write_scenes
from sirr_bench.data.sets.layouts import read_folder
from sirr_bench.errors import UserError
from tests.data.fake_sets import paired, tree


def captions(folder):
    return {sample.id: (sample.prompt, sample.negative_prompt) for sample in read_folder(folder).samples}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("captions.csv", 'id,prompt,negative_prompt\n1,"a café, shut",a bus\n'),
        ("captions.csv", "\ufeffID;Prompt;Negative prompt;\r\n;;;\r\n\r\n1;a café, shut;a bus;\r\n2;;\r\n"),
        ("Captions.CSV", 'sep=,\nnegative_prompt, id, prompt\na bus, 1.png, "a café,\nshut"'),
        ("captions.csv", 'id,prompt,negative_prompt,remarks\n1,"a café, shut",a bus,check\n2\n'),
        ("captions.csv", "id;prompt;negative_prompt\r1;a café,\u2028shut;a bus\r"),
        ("captions.csv", "id\tprompt\tnegative_prompt\n1\ta café, shut\ta bus\n"),
        ("captions.json", '\ufeff[{"id": 1, "prompt": "a café, shut", "negative_prompt": "a bus"}]'),
        ("captions.json", '{"1": {"prompt": "a café, shut", "negative_prompt": "a bus"}, "2": {"prompt": null}}'),
    ],
)
def test_caption_files_as_people_save_them(tmp_path, name, text):
    (paired(tmp_path, "12") / name).write_bytes(text.encode())
    assert captions(tmp_path) == {"1": ("a café, shut", "a bus"), "2": ("", "")}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("captions.csv", b"id,prompt\n7,a dog", "does not have: 7"),
        ("captions.csv", b"id,promt\n1,a dog", "unknown column promt"),
        ("captions.csv", b"id,prompt\n1,a dog\n1.png,a cat", "lists 1 twice"),
        ("captions.csv", b"id,prompt\n1,a dog, asleep", "line 2, has text outside"),
        ("captions.csv", b'id,prompt\n1,"a dog\n2,a cat', "Check its quotes"),
        ("captions.csv", b"id,prompt\n,a dog", "without an id"),
        ("captions.csv", b"1,a dog", "no header"),
        ("captions.csv", "id,prompt\n1,café".encode("cp1252"), "CSV UTF-8"),
        ("captions.json", b'{"1": {"prompt": "a"}, "1": {"prompt": "b"}}', "1 appears twice"),
        ("captions.json", b'{"1": {"prompt": ["a", "b"]}}', "one piece of text"),
        ("captions.json", b'{"1": "a dog"}', "must be a list"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, name, content, message):
    (paired(tmp_path, "12") / name).write_bytes(content)
    with pytest.raises(UserError, match=message) as error:
        read_folder(tmp_path)
    assert name in str(error.value)


def test_what_is_written_is_read_back_and_is_no_formula(tmp_path):
    written = {"001": ('=1+1, "quoted"; more', ""), "002": ("-5 degrees", "'=kept")}
    write_captions(paired(tmp_path, written), written)
    write_scenes(tmp_path, dict.fromkeys(written, "street"))
    assert "'=1+1" in (tmp_path / "captions.csv").read_text()
    assert captions(tmp_path) == written
    assert {sample.scene for sample in read_folder(tmp_path).samples} == {"street"}


def test_one_file_captions_all_of_sir2(tmp_path):
    written = {"Wildscene/3": ("a road", ""), "SolidObjectDataset/8/Focus/11": ("a mug", "")}
    write_captions(tree(tmp_path, written), written)
    assert captions(tmp_path) == written
    assert captions(tmp_path / "Wildscene") == {"Wildscene/3": ("a road", "")}
