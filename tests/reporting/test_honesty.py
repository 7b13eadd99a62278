"""Ways in which a table could mislead. Format 1 is made by taking from new results what it lacked."""

import json
import math
import shutil

import numpy as np
import pytest
import yaml
from skimage.metrics import peak_signal_noise_ratio

import sirr_bench
from sirr_bench.errors import UserError
from sirr_bench.evaluation.results import Overlap, Results
from sirr_bench.images import write_pixels
from sirr_bench.metrics.pixelwise import psnr
from sirr_bench.reporting.rows import Row, save_rows
from tests.evaluation.pictures import halfway, pair, write_set
from tests.reporting.fake_results import write_results
from tests.running import STORED_CHECKPOINT, refusal

STORED = STORED_CHECKPOINT.parent / "scored"


def edit(folder, change):
    document = json.loads((folder / "results.json").read_bytes())
    change(document)
    (folder / "results.json").write_text(json.dumps(document))
    return folder


def as_format_1(document):
    document["format_version"] = 1
    document["scoring"]["metrics"] = {name: info["definition"] for name, info in document["scoring"]["metrics"].items()}
    del document["provenance"]["training_config"]
    for dataset in document["datasets"].values():
        del dataset["overlaps"]
        for image in dataset["images"]:
            del image["digest"], image["output_checksum"]


def text(comparison):
    return " ".join(str(comparison).split())


def page(comparison, folder):
    comparison.write_report(folder / "report.html")
    return (folder / "report.html").read_text(encoding="utf-8")


def trained(folder, seed, **changes):
    config = {"seed": seed, "optimizer": {"init_args": {"lr": 1e-4}}, "trainer": {"devices": 1}}
    config |= {"data": {"batch_size": 8, "photos": "/home/ada/photos"}} | changes
    origin = {"training_seed": seed, "checkpoint_hash": str(folder), "method_class": "mine.Net"}
    origin |= {"inference": {"encoder": "/home/ada/my weights/vgg.pth"}, "training_config": config}
    return write_results(folder, {"s": [21 + seed, 23]}, "net", **origin)


def names(*folders):
    return [entry.name for entry in sirr_bench.compare(folders).entries[1:]]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"optimizer": {"init_args": {"lr": 0.01}}}, ["net (lr 0.0001)", "net (lr 0.01)"]),
        ({"trainer": {"devices": 4}}, ["net (batch_size 8)", "net (batch_size 32)"]),
        ({"data": {"batch_size": 8, "photos": "/home/ada/more"}}, ["net (photos photos)", "net (photos more)"]),
        ({"data": {"batch_size": 8, "photos": "/home/bob/photos"}}, ["net (a)", "net (b)"]),
        ({"wandb": {"project": "x"}, "save_every": 5, "trainer": {"devices": [3], "log_every_n_steps": 1}}, ["net"]),
        ({"compile": True}, ["net"]),
        ({"data": {"batch_size": 4, "photos": ["/home/ada/photos/"], "test": "t"}, "trainer": {"devices": 2}}, ["net"]),
    ],
)
def test_only_seeds_of_one_experiment_share_a_row_and_no_place_is_shown(tmp_path, changes, expected):
    folders = trained(tmp_path / "a", 0), trained(tmp_path / "b", 1, **changes)
    assert names(*folders) == expected
    comparison = sirr_bench.compare(folders, reference=folders[1])
    assert comparison.reference.name == expected[-1]
    shown = page(comparison, tmp_path) + comparison.to_csv() + comparison.to_latex()
    assert "vgg.pth" in shown
    assert "/home/" not in shown
    assert tmp_path.name not in shown
    assert ("not only seeds" in str(sirr_bench.compare(Row("mine", folders)))) == (len(expected) > 1)


def test_two_checkpoints_of_one_seed_join_no_other(tmp_path):
    folders = [trained(tmp_path / name, seed) for name, seed in (("best0", 0), ("last0", 0), ("last1", 1))]
    assert names(*folders) == ["net (best0)", "net (last0)", "net (last1)"]


def test_format_1_is_told_apart_by_the_config_beside_it(tmp_path):
    def stored(name, seed, lr, method):
        folder = shutil.copytree(STORED, tmp_path / name)
        config = {"seed": seed, "optimizer": {"lr": lr}, "model": {"class_path": f"sirr_bench.methods.{method}"}}
        (folder / "training-config.yaml").write_text(yaml.safe_dump(config))
        return edit(folder, lambda each: each["provenance"].update(training_seed=seed, checkpoint_hash=name))

    folders = stored("a", 0, 1, "rddm.RDDM"), stored("b", 1, 1, "rddm.method.RDDM"), stored("c", 2, 2, "rddm.RDDM")
    assert names(*folders) == ["RDDM (debug) (lr 1)", "RDDM (debug) (lr 2)"]
    for folder in folders:
        (folder / "training-config.yaml").unlink()
    assert len(names(*folders)) == 3


def test_an_exact_channel_or_image_has_a_finite_score_in_the_right_order():
    truth = pair()[1] // 2
    yellow, nearly = truth + np.uint8([50, 50, 0]), truth.copy()
    nearly[0, 0] += 1
    rounding, bad = 10 * math.log10(255**2 * 12), peak_signal_noise_ratio(truth, truth + 50)
    assert psnr(yellow, truth, per_channel=True) == pytest.approx((2 * bad + rounding) / 3)
    assert psnr((yellow / np.float32(255)).astype(float) * 255, truth, True) == pytest.approx(psnr(yellow, truth, True))
    assert psnr(yellow, truth) == pytest.approx(peak_signal_noise_ratio(truth, yellow))
    for per_channel in (False, True):
        scores = [psnr(each, truth, per_channel) for each in (yellow, truth + 3, truth + 1, nearly, truth)]
        assert scores == sorted(scores)
        assert math.isfinite(scores[-1])


@pytest.mark.parametrize(("side", "column"), [("input", "input_scores"), ("output", "scores")])
def test_an_infinite_score_of_format_1_is_withdrawn_and_the_rest_ranks(tmp_path, side, column):
    folders = write_set(tmp_path / "set", outputs=tmp_path / "outputs"), tmp_path / "outputs"
    new = sirr_bench.score(*folders, metrics="psnr,ssim", protocol="errnet", out=tmp_path / "old", name="old")
    new.provenance.method = "new"

    def make_infinite(document):
        as_format_1(document)
        dataset, average = document["datasets"]["set"], document["average" if side == "output" else "input_average"]
        dataset["images"][0][column]["psnr"] = dataset[side]["means"]["psnr"] = average["means"]["psnr"] = "inf"

    old = edit(tmp_path / "old", make_infinite)
    table = text(sirr_bench.compare([old, new]))
    best = f"**{new.mean('psnr'):.2f}**"
    assert f"| old | {'undefined' if side == 'output' else best} | **{new.mean('ssim'):.4f}** |" in table
    assert f"| new | {best} |" in table
    assert f"| unprocessed input | {new.input_average.means['psnr']:.2f}" in table.replace("<ins>", "")
    assert "score it again" in str(sirr_bench.compare(old))
    Results.read(old).write(old)
    assert text(sirr_bench.compare([old, new])) == table


def test_an_exact_channel_that_float32_kept_finite_in_format_1_is_withdrawn(tmp_path):
    def change(document):
        document["scoring"]["protocol"] = "errnet"
        image = document["datasets"]["pairs"]["images"][0]
        image["input_scores"]["psnr"], image["scores"]["psnr"] = "inf", (14 + 14 + 150) / 3

    assert list(Results.read(edit(shutil.copytree(STORED, tmp_path / "a"), change)).average.means) == ["ssim"]


def test_an_image_that_sets_share_counts_once(tmp_path):
    outputs = tmp_path / "outputs"
    sets = [write_set(tmp_path / name, ids, outputs / name) for name, ids in (("part", "xy"), ("all", "abcde"))]
    both, alone = (sirr_bench.score(each, outputs, metrics="psnr") for each in (sets, sets[1]))
    assert both.average == alone.average
    assert "weighted average 5 " in text(both)
    comparison = sirr_bench.compare(both)
    assert "average (5)" in text(comparison)
    _, of_all, of_average = comparison.differences.values()
    assert of_average == of_all

    more = write_set(tmp_path / "more", "uvwxyz", outputs / "more")
    for name in "uvw":
        for folder in (more / "blended", more / "transmission_layer", outputs / "more"):
            (folder / f"{name}.png").unlink()
    six = sirr_bench.score(write_set(tmp_path / "six", "abcdef", outputs / "six"), outputs, metrics="psnr")
    assert sirr_bench.score([more, *sets], outputs, metrics="psnr").mean("psnr") == pytest.approx(six.mean("psnr"))


def test_the_average_of_format_1_is_counted_again(tmp_path):
    def add_subset(document):
        whole = document["datasets"]["pairs"]
        scores = whole["images"][0]["scores"]
        summary = {"means": scores, "counts": dict.fromkeys(scores, 1), "notes": {}}
        part = {"name": "part", "count": 1, "images": whole["images"][:1], "output": summary, "input": None}
        document["datasets"]["part"] = whole | part
        means = {name: (3 * mean + scores[name]) / 4 for name, mean in whole["output"]["means"].items()}
        document.update(average={"means": means, "counts": dict.fromkeys(means, 4), "notes": {}}, input_average=None)

    folder = edit(shutil.copytree(STORED, tmp_path / "a"), add_subset)
    assert Results.read(folder).average == Results.read(STORED).average


def test_no_order_changes_an_interval(tmp_path):
    rng = np.random.default_rng(0)

    def scored(name, order, shots):
        values = {"s": rng.normal(22, 2, 8), "t": rng.normal(22, 2, 6)}
        return write_results(tmp_path / name, {key: values[key] for key in order}, shots=shots)

    a, b = [scored(f"a{n}", "st", 1) for n in range(3)], [scored(f"b{n}", "ts", 2) for n in range(2)]

    def intervals(rows, reference, sign=1):
        found = sirr_bench.compare(rows, reference).differences.items()
        ends = {scope.name: x.interval for (entry, scope, _), x in found if not entry.is_input}
        return [end for name in sorted(ends) for end in sorted([sign * ends[name].low, sign * ends[name].high])]

    expected = intervals([Row("a", a), Row("b", b)], "a")
    assert intervals([Row("b", b[::-1]), Row("a", a[::-1])], "a") == expected
    assert intervals([Row("b", b), Row("a", a)], "b", sign=-1) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("is_format_1", [False, True])
@pytest.mark.parametrize("replaced", ["outputs", "set/transmission_layer", "set/blended"])
def test_the_report_shows_no_picture_but_those_scored(tmp_path, is_format_1, replaced):
    write_set(tmp_path / "set", outputs=tmp_path / "outputs")
    sirr_bench.score(tmp_path / "set", tmp_path / "outputs", metrics="psnr", out=tmp_path / "out")
    if is_format_1:
        edit(tmp_path / "out", as_format_1)
    write_pixels(tmp_path / replaced / "a.png", halfway(*pair(0)) + 1)
    report = page(sirr_bench.compare(tmp_path / "out"), tmp_path)
    assert (report.count('alt="The output"'), report.count("changed since it was scored")) == (2, 1)


def test_a_report_is_only_written_as_html(tmp_path, capsys):
    assert "must end in .html" in refusal(capsys, "report", STORED, "--out", tmp_path / "f.pdf")
    assert not list(tmp_path.iterdir())


def test_overlaps_with_the_training_data_are_named_everywhere(tmp_path):
    folder = write_results(tmp_path / "a", {"s": [21, 22], "t": [23, 24]})
    results = Results.read(folder)
    results.datasets["s"].overlaps = [Overlap("s-1", "same image", "photos/7.jpg")]
    results.write(folder)
    comparison = sirr_bench.compare(folder)
    assert "| a | **21.50** § | **23.50** | **22.50** § |" in text(comparison)
    formats = comparison.to_markdown(), comparison.to_latex(), comparison.to_csv(), page(comparison, tmp_path)
    assert all("s-1 (same image as photos/7.jpg)" in each for each in (str(Results.read(folder)), *formats))


def leaves(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from leaves(value)


@pytest.mark.parametrize("is_format_1", [False, True])
def test_no_wrong_type_in_results_ends_in_a_traceback(tmp_path, is_format_1):
    folder = write_results(tmp_path / "a", {"s": [21]}, metrics=["psnr", "fid"])
    document = json.loads((edit(folder, as_format_1) if is_format_1 else folder).joinpath("results.json").read_bytes())
    outcomes = set()
    for node, key in list(leaves(document)):
        right = node[key]
        for node[key] in (None, "text", -1, [[]], {"a": 1}):
            (folder / "results.json").write_text(json.dumps(document))
            try:
                outcomes.add(bool(str(Results.read(folder)) and sirr_bench.compare(folder).to_csv()))
            except UserError:
                outcomes.add("refused")
        node[key] = right
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: x["datasets"]["pairs"]["output"]["means"].update(psnr=30), "mean of psnr over pairs"),
        (lambda x: x["datasets"]["pairs"]["images"][0]["input_scores"].update(ssim=0.1), "mean of ssim over pairs"),
        (lambda x: x["datasets"]["pairs"]["images"].pop(), "3 different images"),
        (lambda x: x["average"]["means"].update(psnr=30), "the average is not"),
        (lambda x: x["datasets"]["pairs"].update(count="3"), 'datasets.pairs.count cannot be "3"'),
        (lambda x: x["scoring"]["metrics"].update(vif="?"), "no metric `vif`"),
        (lambda x: x["datasets"]["pairs"]["output"]["means"].update(vif=1), "`vif` is not one of its metrics"),
    ],
)
def test_results_that_contradict_themselves_are_refused(tmp_path, capsys, change, message):
    assert message in refusal(capsys, "table", edit(shutil.copytree(STORED, tmp_path / "a"), change))


def test_a_wrong_type_in_a_studys_rows_is_refused(tmp_path):
    save_rows(tmp_path, [Row("a", note=3)])
    with pytest.raises(UserError, match=r"rows\[0\].note cannot be 3"):
        sirr_bench.compare(tmp_path)
