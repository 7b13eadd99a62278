import unicodedata

import pytest

from sirr_bench.data.sets.layouts import read_folder, unlabelled
from sirr_bench.data.sets.paired import UNFINISHED
from sirr_bench.errors import UserError
from tests.data.fake_sets import paired, put, tree


def ids(image_set):
    return sorted(sample.id for sample in image_set.samples)


@pytest.mark.parametrize(
    "layers",
    [("blended", "transmission_layer"), ("Blend", "Transmission"), ("input", "GT"), ("testB", "testA1")],
)
@pytest.mark.parametrize("inner", [".", "unzipped"])
def test_paired_folders(tmp_path, layers, inner):
    paired(tmp_path / inner, ["a", "b.c"], layers)
    put(tmp_path, ["__MACOSX/blended/._a.png", f"{inner}/{layers[0]}/._a.png", f"{inner}/{layers[0]}/Thumbs.db"])
    found = read_folder(tmp_path)
    assert (found.name, ids(found)) == (tmp_path.name, ["a", "b.c"])
    assert [found.samples[0].mixture.parent.name, found.samples[0].transmission.parent.name] == list(layers)


def test_pairs_go_by_id_where_sort_order_differs(tmp_path):
    put(tmp_path, ["blended/a.png", "blended/a.k.png", "gt/a.JPG", "gt/a.k.JPG"])
    put(tmp_path, ["blended/é.png", unicodedata.normalize("NFD", "gt/é.png")])
    pairs = {(sample.mixture.name, sample.transmission.name) for sample in read_folder(tmp_path).samples}
    assert len(pairs) == 3
    assert pairs > {("a.png", "a.JPG"), ("a.k.png", "a.k.JPG")}


@pytest.mark.parametrize(
    ("stray", "message"),
    [
        ("blended/z.png", r"transmission_layer has no partner for blended/z\.png"),
        ("transmission_layer/z.png", r"blended has no partner for transmission_layer/z\.png"),
        ("reflection_layer/a.png", r"reflection_layer has no partner for blended/b\.png"),
        ("blended/a.jpg", r"a\.jpg and .*a\.png have the same id"),
        ("gt/a.png", "names for the same layer"),
        (UNFINISHED, "has not finished"),
    ],
)
def test_faults_of_a_paired_folder_are_named(tmp_path, stray, message):
    with pytest.raises(UserError, match=message):
        read_folder(put(paired(tmp_path, "ab"), [stray]))


def test_a_folder_of_several_sets_is_not_read_as_one(tmp_path):
    paired(tmp_path / "train", "ab")
    paired(tmp_path / "test", "cd")
    with pytest.raises(UserError, match="not one set of images: it holds test, train"):
        read_folder(tmp_path)


@pytest.mark.parametrize("inner", [".", "SIR2"])
def test_sir2_ids_are_official_paths_however_it_was_unzipped(tmp_path, inner):
    tree(tmp_path / inner, ["SolidObjectDataset/SolidObjectDataset/8/Focus/11", "Wildscene/7s"])
    put(tmp_path / inner, [f"Postcard Dataset/Postcard Dataset/Thick/hb/3/hb-3-{mark}-32rs1.jpg" for mark in "mgr"])
    samples = read_folder(tmp_path).samples
    assert [(sample.id, sample.scene, sample.reflection.name) for sample in samples] == [
        ("Postcard Dataset/Thick/hb/3", "Postcard Dataset/hb", "hb-3-r-32rs1.jpg"),
        ("SolidObjectDataset/8/Focus/11", "SolidObjectDataset/8", "r.jpg"),
        ("Wildscene/7s", "Wildscene/7s", "r.jpg"),
    ]
    assert ids(read_folder(tmp_path / inner / "Wildscene")) == ["Wildscene/7s"]


def test_a_tree_of_ones_own(tmp_path):
    assert ids(read_folder(tree(tmp_path, ["shop/1", "park"]))) == ["park", "shop/1"]


@pytest.mark.parametrize(
    ("stray", "message"),
    [("2/m.jpg", "2 has no `g` image"), ("1/m.png", "the same layer"), ("1/out.png", r"out\.png is not named as")],
)
def test_faults_of_a_tree_are_named(tmp_path, stray, message):
    with pytest.raises(UserError, match=message):
        read_folder(put(tree(tmp_path / "Wildscene", ["1"]), [stray]))


def test_unlabelled_images(tmp_path):
    folder = put(tmp_path / "postcards", ["a.jpg", "trip/a.jpg"])
    assert ids(unlabelled(folder)) == ids(read_folder(folder)) == ["a", "trip/a"]
    assert ids(unlabelled(folder / "a.jpg")) == ["a"]
    assert ids(unlabelled(paired(tmp_path / "pairs", "xy"))) == ["x", "y"]
    assert read_folder(folder).samples[0].transmission is None


def test_nothing_to_predict_on(tmp_path):
    with pytest.raises(UserError, match="holds no JPEG"):
        unlabelled(tmp_path)
    with pytest.raises(UserError, match="does not exist"):
        unlabelled(tmp_path / "a.png")
