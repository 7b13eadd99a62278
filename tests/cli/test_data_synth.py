import json

import numpy as np
import pytest
import torch
from PIL import Image

from sirr_bench.cli.main import main
from sirr_bench.data.module import ReflectionData
from sirr_bench.data.photos import find_photos
from sirr_bench.data.sets.layouts import read_folder
from sirr_bench.data.synthesis.colour_captions import colour_caption
from sirr_bench.data.synthesis.preview import GAP, HEADING
from sirr_bench.data.synthesis.writer import SETTINGS
from sirr_bench.images import read_pixels, to_pixels
from tests.running import files, write_pairs


def command(out, *more, count=6):
    return ["data", "synth", "--photos", "demo-test", "--size", "32", "--count", str(count), "--out", str(out), *more]


def test_the_set_reads_back_with_its_captions_and_scenes(tmp_path):
    assert main(command(tmp_path, "--recipe", "dsrnet")) == 0
    samples = read_folder(tmp_path).samples
    photos = {photo.scene: photo.captions[0] for photo in find_photos("demo-test")}
    assert len(samples) == 6
    assert all(sample.prompt == photos[sample.scene] != sample.negative_prompt for sample in samples)
    assert all(sample.negative_prompt and read_pixels(sample.reflection).shape == (32, 32, 3) for sample in samples)


def test_colour_captions_describe_each_layer_in_a_set_and_in_training(tmp_path):
    colours = {"dark vivid green": (20, 140, 30), "light grey": (160, 165, 160), "very dark dull blue": (10, 20, 45)}
    for caption, colour in colours.items():
        Image.new("RGB", (40, 40), colour).save(tmp_path / f"{caption}.png")
    captions = {colour: caption for caption, colour in colours.items()}
    data = ReflectionData(photos=tmp_path, recipe="dsrnet", crop_size=32, validation_share=0, colour_captions=True)
    batch = next(iter(data.train_dataloader()))
    assert batch.prompts == [captions[tuple(to_pixels(truth[None])[0, 0])] for truth in batch.transmission]
    assert main(command(tmp_path / "set", "--photos", str(tmp_path), "--recipe=dsrnet", "--colour_captions=true")) == 0
    samples = read_folder(tmp_path / "set").samples
    assert [sample.prompt for sample in samples] == [
        captions[tuple(read_pixels(s.transmission)[0, 0])] for s in samples
    ]


def test_a_white_crop_has_a_colour_caption():
    assert colour_caption(torch.full((3, 257, 257), 255, dtype=torch.uint8)) == "very light grey"


def test_workers_growing_and_repair_all_give_the_same_files(tmp_path):
    whole, pieced = tmp_path / "whole", tmp_path / "pieced"
    assert main(command(whole, "--workers", "1")) == 0
    assert main(command(pieced, "--workers", "3", count=4)) == 0
    (pieced / "blended/000001.png").unlink()
    (pieced / "blended/.left.partial").touch()
    with (pieced / "samples.jsonl").open("a") as journal:
        journal.write('{"id": "0000')
    assert main(command(pieced, "--workers", "3")) == 0
    assert files(pieced) == files(whole)


def test_a_set_inside_the_folder_of_photographs_is_not_made_of_itself(tmp_path):
    photos = write_pairs(tmp_path / "photos", 2)
    assert main(command(tmp_path / "outside", "--photos", str(photos), count=4)) == 0
    for count in (2, 4):
        assert main(command(photos / "inside", "--photos", str(photos), count=count)) == 0
    assert files(photos / "inside") == files(tmp_path / "outside")


@pytest.mark.parametrize(
    "change",
    [
        ("--seed", "1"),
        ("--size", "40"),
        ("--recipe", "zhang"),
        ("--photos", "demo-train"),
        ("--count", "1"),
        ("--colour_captions", "true"),
    ],
)
def test_a_folder_made_otherwise_is_left_alone(tmp_path, capsys, change):
    main(command(tmp_path, count=2))
    before = files(tmp_path)
    assert main(command(tmp_path, *change)) == 1
    assert change[0].strip("-") in capsys.readouterr().err
    assert files(tmp_path) == before


def test_a_folder_of_other_files_is_left_alone(tmp_path, capsys):
    (tmp_path / "mine.txt").touch()
    assert main(command(tmp_path)) == 1
    assert "did not write" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_a_corrupt_photograph_is_named_and_the_run_goes_on_once_it_is_replaced(tmp_path, capsys):
    (tmp_path / "photos").mkdir()
    Image.new("CMYK", (40, 20)).save(tmp_path / "photos/whole.jpg")
    (tmp_path / "photos/cut.jpg").write_bytes((tmp_path / "photos/whole.jpg").read_bytes()[:100])
    arguments = command(tmp_path / "out", "--photos", str(tmp_path / "photos"))
    assert main(arguments) == 1
    assert "cut.jpg" in capsys.readouterr().err
    Image.new("L", (20, 20)).save(tmp_path / "photos/cut.jpg")
    assert main(arguments) == 0
    Image.new("L", (200, 200)).save(tmp_path / "photos/cut.jpg")
    assert main(arguments) == 1
    assert "changed: cut.jpg" in capsys.readouterr().err


def test_a_config_sets_a_recipes_ranges_and_its_preview_shows_the_same_samples(tmp_path):
    config, out, sheet = tmp_path / "set.yaml", tmp_path / "out", tmp_path / "sheet.png"
    config.write_text(
        f"photos: demo-test\ncount: 2\nsize: 64\nout: {out}\n"
        "recipe: {class_path: Glass, init_args: {tilt: [7, 7], thickness: [5e-3, 5e-3]}}"
    )
    assert main(["data", "synth", "--config", str(config), "--size", "32"]) == 0
    drawn = json.loads((out / "samples.jsonl").read_text().splitlines()[0])["parameters"]
    assert (drawn["tilt"], drawn["thickness"], drawn["width"]) == (7, 0.005, 32)
    preview = ["data", "preview", "--config", str(config), "--size", "32", "--out", str(sheet)]
    assert main(preview) == 0
    first = read_pixels(sheet)[HEADING : HEADING + 32, GAP : GAP + 32]
    np.testing.assert_array_equal(first, read_pixels(out / "blended/000000.png"))
    assert main(preview) == 1
    assert main([*preview, "--overwrite"]) == 0


def test_a_setting_out_of_bounds_is_one_message(tmp_path, capsys):
    assert main(command(tmp_path, "--recipe", "Glass", "--recipe.tilt", "[9, 0]")) == 1
    assert "tilt is (9.0, 0.0)" in capsys.readouterr().err


@pytest.mark.parametrize("config", ["data/ldiffer-triplets.yaml", "data/rddm-rendered.yaml"])
def test_the_shipped_configs_run(tmp_path, config):
    assert main(command(tmp_path, "--config", config, "--size", "8", count=1)) == 0
    assert len(read_folder(tmp_path).samples) == 1


def test_a_set_begun_before_its_recipe_gained_a_setting_goes_on(tmp_path):
    assert main(command(tmp_path, "--recipe", "glass", count=1)) == 0
    settings = json.loads((tmp_path / SETTINGS).read_text())
    del settings["recipe"]["init_args"]["toe"]
    (tmp_path / SETTINGS).write_text(json.dumps(settings))
    assert main(command(tmp_path, "--recipe", "Glass", "--recipe.toe", "[1, 2]", count=2)) == 1
    assert main(command(tmp_path, "--recipe", "glass", count=2)) == 0
