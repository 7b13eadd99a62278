import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from sirr_bench.data.photos import find_photos
from sirr_bench.data.sets import demo
from sirr_bench.data.sets.layouts import read_folder
from sirr_bench.errors import UserError
from tests.data.fake_sets import put

CAPTIONS = {"1.jpg": ("A dog, running.", 'A "good" dog.'), "2.jpg": ("A café.",)}
ROWS = [(name, number, text) for name, texts in CAPTIONS.items() for number, text in enumerate(texts)]
COCO = {
    "images": [{"id": int(name[0]), "file_name": name} for name in CAPTIONS],
    "annotations": [{"image_id": int(name[0]), "caption": f"{text} \n"} for name, _, text in ROWS],
}
#: The caption file, the folder of its photographs, and its text.
FORMS = {
    "coco": ("annotations/captions_val2017.json", "val2017", json.dumps(COCO)),
    "token": ("results_20130124.token", "flickr30k-images", "\n".join(f"{n}#{i}\t{text}" for n, i, text in ROWS)),
    "bars": (
        "results.csv",
        "flickr30k_images",
        "image_name| comment_number| comment\n" + "\n".join(f"{n}| {i}| {text}" for n, i, text in ROWS),
    ),
    "commas": (
        "captions.txt",
        "Images",
        '\ufeffimage,caption\r\n1.jpg,"A dog, running."\r\n,\r\n1.jpg,"A ""good"" dog."\r\n2.jpg,A café.\r\n',
    ),
}


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def captioned(folder, form):
    file, images, text = FORMS[form]
    touch(folder, file, *(f"{images}/{name}" for name in CAPTIONS))
    (folder / file).write_bytes(text.encode())
    return folder / file, folder / images


@pytest.mark.parametrize("form", FORMS)
def test_caption_files_give_photographs_with_their_captions(tmp_path, form):
    file, images = captioned(tmp_path, form)
    photos = find_photos(str(file.relative_to(tmp_path)), tmp_path)
    assert {photo.path: photo.captions for photo in photos} == {images / n: texts for n, texts in CAPTIONS.items()}


@pytest.mark.parametrize("form", FORMS)
def test_a_caption_without_its_photograph_is_named(tmp_path, form):
    file, images = captioned(tmp_path, form)
    (images / "2.jpg").unlink()
    with pytest.raises(UserError, match=rf"{file.name}.*{images.name}: 2\.jpg"):
        find_photos(str(file))


@pytest.mark.parametrize(("name", "content"), [("a.json", b"{"), ("a.json", b"[]"), ("a.txt", b""), ("a.jpg", b"\xff")])
def test_a_file_that_holds_no_captions_is_named(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=name):
        find_photos(str(tmp_path / name))


def test_diode_is_grouped_by_scene(tmp_path):
    for scene, scan, kind in [(19, 183, "indoors"), (19, 184, "indoors"), (22, 193, "outdoor")]:
        stem = f"val/{kind}/scene_{scene:05}/scan_{scan:05}/{scene:05}_{scan:05}_{kind}_000_010"
        touch(tmp_path, f"{stem}.png", f"{stem}_depth.npy")
    assert [photo.scene for photo in find_photos(str(tmp_path))] == ["scene_00019", "scene_00019", "scene_00022"]


def test_an_empty_or_missing_folder_is_named(tmp_path):
    touch(tmp_path, "empty/.DS_Store")
    for name in ("empty", "absent"):
        with pytest.raises(UserError, match=name):
            find_photos(name, tmp_path)


def test_real_coco_captions(reference):
    photos = find_photos("photos/coco/annotations/captions_val2017.json", reference)
    assert len(photos) == 50
    assert all(len(photo.captions) >= 5 for photo in photos)


def test_the_demo_trains_and_tests_on_different_scenes():
    train, test = ({photo.scene for photo in find_photos(name)} for name in ("demo-train", "demo-test"))
    assert len(train) >= 6
    assert len(test) >= 2
    assert not train & test


def test_the_demo_set_is_made_once_by_racing_callers_and_again_when_it_changes(monkeypatch):
    monkeypatch.setattr(demo, "SIZE", 64)
    with ThreadPoolExecutor(2) as pool:
        (folder,) = set(pool.map(lambda _: demo.demo_set_folder(), range(2)))
    samples = read_folder(folder).samples
    assert len(samples) == demo.COUNT
    assert all(sample.prompt and sample.reflection for sample in samples)
    monkeypatch.setattr(demo, "COUNT", 2)
    assert len(read_folder(demo.demo_set_folder()).samples) == 2


@pytest.mark.parametrize(
    "text",
    [
        'sep=;\r\nMy photographs\r\n\r\nImage;Caption;\r\na.png;"a bush,\r\nred";\r\n;;\r\n',
        'caption,image\n"a bush, red",a.png\n',
        'image,caption,checked\na.png,"a bush, red",yes\n',
    ],
)
def test_caption_tables_as_a_spreadsheet_leaves_them(tmp_path, text):
    (put(tmp_path, ["a.png"]) / "captions.csv").write_bytes(text.encode("utf-8-sig"))
    assert [photo.captions for photo in find_photos(str(tmp_path / "captions.csv"))] == [("a bush, red",)]


def test_a_relative_path_is_found_in_the_folder_that_an_archive_unpacked_to(tmp_path):
    put(tmp_path, ["sirs/repack/train/VOC/a.png", ".preparing/train/VOC/b.png"])
    assert [photo.id for photo in find_photos("train/VOC", tmp_path)] == ["a.png"]
    put(tmp_path, ["other/repack/train/VOC/a.png"])
    with pytest.raises(UserError, match=r"may mean .*other.*sirs"):
        find_photos("train/VOC", tmp_path)
