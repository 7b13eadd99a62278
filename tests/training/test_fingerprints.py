"""Test and validation images among the training data."""

import json
import shutil

import lightning as L
import numpy as np
import pytest
import torch
from PIL import Image

import sirr_bench
from sirr_bench.data.fingerprinting import Fingerprinting
from sirr_bench.data.split import split_by_scene
from sirr_bench.errors import UserError
from sirr_bench.evaluation.results import Results
from sirr_bench.images import write_pixels
from sirr_bench.methods.rddm import RDDM
from tests.running import FAST_METRICS, STORED_CHECKPOINT, TINY_FIT, last, refusal, run, saved

FIT = (*TINY_FIT, "--trainer.max_steps=1", "--data.validation_share=0", "--data.synthetic_weight=0")


def scene(seed, size=(48, 48)):
    """Its blue is its seed, so that any crop tells which it is."""
    coarse = np.random.default_rng(seed).integers(0, 200, (16, 16, 3), dtype=np.uint8)
    coarse[..., 2] = 4 * seed
    return np.asarray(Image.fromarray(coarse).resize(size, Image.Resampling.BILINEAR))


def pairs(folder, seeds, suffix="png", size=(48, 48)):
    for name, seed in seeds.items():
        for layer, veil in (("blended", 30), ("transmission_layer", 0)):
            (folder / layer).mkdir(parents=True, exist_ok=True)
            Image.fromarray(scene(seed, size) + veil).save(folder / layer / f"{name}.{suffix}", quality=90)
    return folder


def outcome(checkpoint, folder, out):
    run("test", "--ckpt_path", checkpoint, "--data.test", folder, "--out", out, *FAST_METRICS)
    results = Results.read(out)
    return {each.id: each.source for each in results.datasets[folder.name].overlaps}, results.provenance.caveats


@pytest.fixture
def test_set(tmp_path):
    return pairs(tmp_path / "test", {"twin": 1, "later": 11, "fresh": 50}, "jpg", (70, 40))


def test_overlaps_are_named_through_resuming_fine_tuning_and_exporting(tmp_path, test_set, capsys):
    first, second = pairs(tmp_path / "first", {"a": 0, "b": 1}), pairs(tmp_path / "second", {"a": 10, "b": 11})
    run(*FIT, "--data.pairs", first, "--out", tmp_path / "one")
    run("fit", "--ckpt_path", last(tmp_path / "one"), "--trainer.max_steps=2")
    assert len(saved(tmp_path / "one")["sirr_bench"]["training_images"]) == 1
    run(*FIT, "--data.pairs", second, "--init_weights", last(tmp_path / "one"), "--out", tmp_path / "two")
    run("weights", "export", "--ckpt_path", last(tmp_path / "two"), "--out", tmp_path / "a.safetensors")
    assert str(tmp_path).encode() not in (tmp_path / "a.safetensors").read_bytes()
    found = outcome(tmp_path / "a.safetensors", test_set, tmp_path / "out")
    assert found == ({"twin": "one in first", "later": "one in second"}, [])
    assert "twin (same image" in capsys.readouterr().out
    namesake = pairs(tmp_path / "other/first", {"a": 40})
    assert outcome(last(tmp_path / "one"), namesake, tmp_path / "namesake") == ({}, [])


def test_a_plain_trainer_records_photographs_and_reports_a_validation_set_among_them(tmp_path, test_set):
    for seed in range(3):
        write_pixels(tmp_path / f"photos/{seed}.png", scene(seed))
    data = sirr_bench.ReflectionData(photos=tmp_path / "photos", val=test_set, crop_size=16, recipe="linear")
    saving = L.pytorch.callbacks.ModelCheckpoint(tmp_path, save_weights_only=True)
    trainer = L.Trainer(max_epochs=1, logger=False, callbacks=[saving], accelerator="cpu")
    with pytest.warns(UserWarning, match="1 of the 3 images of the validation set test .*: twin"):
        trainer.fit(RDDM(multipliers=(1,)), data)
    assert outcome(saving.best_model_path, test_set, tmp_path / "out")[0] == {"twin": "one in photos"}


def test_a_set_on_disk_passes_on_the_photographs_that_it_was_mixed_from(tmp_path, test_set):
    for seed in range(2):
        write_pixels(tmp_path / f"photos/{seed}.png", scene(seed, (300, 100)))
    synthesis = ("--photos", tmp_path / "photos", "--recipe=linear", "--size=16", "--count=2")
    run("data", "synth", *synthesis, "--out", tmp_path / "mixed")
    run(*FIT, "--data.pairs", tmp_path / "mixed", "--out", tmp_path / "run")
    assert outcome(last(tmp_path / "run"), test_set, tmp_path / "out") == ({"twin": "one in mixed"}, [])


@pytest.fixture
def in_a_process(monkeypatch):
    """As for more than a few files."""
    monkeypatch.setattr("sirr_bench.data.fingerprinting._FEW_FILES", 0)


@pytest.mark.usefixtures("in_a_process")
def test_an_unfinished_record_is_no_clean_bill_and_resuming_finishes_it(tmp_path, test_set, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Fingerprinting, "fingerprints", lambda _: b"")
        run(*FIT, "--data.pairs", pairs(tmp_path / "first", {"a": 1}), "--out", tmp_path / "run")
    overlaps, (caveat,) = outcome(last(tmp_path / "run"), test_set, tmp_path / "early")
    assert not overlaps and "not compared with all of its training data: first" in caveat
    run("fit", "--ckpt_path", last(tmp_path / "run"), "--trainer.max_steps=2")
    assert outcome(last(tmp_path / "run"), test_set, tmp_path / "late") == ({"twin": "one in first"}, [])


def test_a_checkpoint_without_fingerprints_claims_nothing(tmp_path, test_set):
    assert outcome(STORED_CHECKPOINT, test_set, tmp_path / "out") == ({}, [])


@pytest.mark.parametrize("is_large", [False, True])
def test_a_damaged_image_that_is_not_drawn_stops_the_run(tmp_path, capsys, request, is_large):
    if is_large:
        request.getfixturevalue("in_a_process")
    good, bad = pairs(tmp_path / "good", {"a": 0}), pairs(tmp_path / "bad", {"a": 1}, "jpg")
    (bad / "blended/a.jpg").write_bytes((bad / "blended/a.jpg").read_bytes()[:-200])
    sources = json.dumps([{"dataset": str(good)}, {"dataset": str(bad), "weight": 1e-9}])
    message = refusal(capsys, *FIT, "--data.pairs", sources, "--trainer.max_steps=100000", "--out", tmp_path / "run")
    assert "a.jpg" in message and "data check" in message


def scenes_in(stream, count):
    blues = torch.stack([stream[index].layers[1, 2].float().mean() for index in range(count)])
    return set((blues / 4).round().int().tolist())


def test_copies_of_a_scene_stay_on_one_side_under_any_name_and_in_any_source(tmp_path):
    for seed in range(12):
        write_pixels(tmp_path / f"photos/{seed}.png", scene(seed, (60, 40)))
    folder = pairs(tmp_path / "pairs", {f"shot{number}": number % 12 for number in range(24)})
    data = sirr_bench.ReflectionData(pairs=folder, photos=tmp_path / "photos", crop_size=16)
    validation, training = scenes_in(data.stream(held_out=True), 32), scenes_in(data.stream(held_out=False), 200)
    assert validation and training == set(range(12)) - validation


def test_many_frames_of_few_scenes_leave_most_of_them_for_training(tmp_path):
    folder = pairs(tmp_path / "pairs", {number: number % 10 for number in range(300)})
    data = sirr_bench.ReflectionData(pairs=folder, crop_size=16)
    validation, training = scenes_in(data.stream(held_out=True), 32), scenes_in(data.stream(held_out=False), 100)
    assert (len(validation), len(training), len(validation | training)) == (1, 9, 10)
    shutil.rmtree(folder)
    data = sirr_bench.ReflectionData(pairs=pairs(folder, {"a": 0, "b": 0}), crop_size=16)
    with pytest.raises(UserError, match="Nothing is left to train on"):
        data.stream(held_out=False)[0]


def test_data_without_copies_is_drawn_as_if_the_held_out_scenes_were_not_there(tmp_path):
    folder = pairs(tmp_path / "pairs", {number: number for number in range(50)})
    data = sirr_bench.ReflectionData(pairs=folder, crop_size=16, validation_share=0.2)
    _, held_out = split_by_scene(data.pair_sets[0][0].samples, 0.2, 1, "")
    assert data.stream(held_out=True).sources[0].samples == held_out
    drawn = torch.stack([draw.layers for draw in data.stream(held_out=False)])
    for path in (path for sample in held_out for path in sample.files):
        path.unlink()
    rest = sirr_bench.ReflectionData(pairs=folder, crop_size=16, validation_share=0, epoch_size=50)
    assert torch.equal(drawn, torch.stack([draw.layers for draw in rest.stream(held_out=False)]))
