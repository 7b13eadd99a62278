import csv
import subprocess
import sys

import pytest
from skimage.metrics import peak_signal_noise_ratio

from sirr_bench.cli.main import main
from sirr_bench.evaluation.results import Results
from sirr_bench.images import write_pixels
from tests.evaluation.pictures import halfway, pair, write_set


def score(*arguments, metrics="[psnr, ssim]"):
    return main(["score", "--metrics", metrics, *map(str, arguments)])


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """Arguments that score the folder `2024` against the set `set`, in the working directory."""
    monkeypatch.chdir(tmp_path)
    write_set(tmp_path / "set", outputs=tmp_path / "2024")
    return ["--dataset", "set", "--predictions", "2024", "--out", "out"]


@pytest.mark.parametrize(
    ("name", "protocol", "psnr", "ssim"),
    [
        ("real20", "native", 18.9771, 0.7493),
        ("real20", "errnet", 19.2123, 0.7493),
        ("nature", "native", 20.3235, 0.7663),
        ("nature", "errnet", 20.5277, 0.7663),
    ],
)
def test_reference_scores_of_the_unprocessed_input(reference, tmp_path, name, protocol, psnr, ssim):
    assert score("--dataset", name, "--data.root", reference / "sets", "--protocol", protocol, "--out", tmp_path) == 0
    found = Results.read(tmp_path).datasets[name]
    assert (found.count, found.output.means) == (20, pytest.approx({"psnr": psnr, "ssim": ssim}, abs=5e-5))


def test_errnet_per_image_scores(reference, tmp_path):
    arguments = ["--dataset", reference / "sets/real20", "--predictions", reference / "outputs/errnet-real20"]
    assert score(*arguments, "--protocol", "errnet", "--out", tmp_path, metrics="[psnr, ssim, ncc, lmse]") == 0
    ours, theirs = rows(tmp_path / "per_image.csv"), rows(reference / "outputs/errnet-real20-scores.csv")
    assert ours.keys() == theirs.keys()
    for name in ("psnr", "ssim", "ncc", "lmse"):
        assert [float(ours[id][name]) for id in ours] == pytest.approx(
            [float(theirs[id][name]) for id in ours], abs=1e-9
        )
    means = Results.read(tmp_path).average.means
    assert (means["psnr"], means["ssim"]) == pytest.approx((23.5269, 0.8266), abs=5e-5)


def test_outputs_are_scored_beside_the_input(folders, tmp_path, capsys):
    assert score(*folders) == 0
    mixture, truth = pair(1)
    image = Results.read(tmp_path / "out").datasets["set"].images[1]
    assert image.scores["psnr"] == pytest.approx(peak_signal_noise_ratio(truth, halfway(mixture, truth)))
    assert image.input_scores["psnr"] == pytest.approx(peak_signal_noise_ratio(truth, mixture))
    assert image.output.samefile("2024/b.png")
    assert image.mixture.samefile("set/blended/b.png")
    assert "unprocessed input" in capsys.readouterr().out


def test_a_linked_folder_of_outputs_is_called_by_the_links_name(folders, tmp_path):
    (tmp_path / "mine").symlink_to("2024")
    assert score(*folders, "--predictions", "mine") == 0
    assert Results.read(tmp_path / "out").provenance.method == "mine"


def test_results_are_replaced_only_on_request(folders, tmp_path, capsys):
    assert score(*folders, "--name", "first") == 0
    assert score(*folders, "--name", "second") == 1
    assert "--overwrite" in capsys.readouterr().err
    assert Results.read(tmp_path / "out").provenance.method == "first"
    assert score(*folders, "--name", "second", "--overwrite") == 0
    assert Results.read(tmp_path / "out").provenance.method == "second"


@pytest.mark.parametrize("pattern", ["{id}/out.png", "{id}_T", "run [1]/x{id}.png", "{id}.png"])
def test_patterns_for_both_layers(folders, tmp_path, pattern):
    for index, name in enumerate("abc"):
        mixture, truth = pair(index)
        (tmp_path / f"2024/{name}.png").rename(tmp_path / f"2024/{name}_R.png")
        write_pixels((tmp_path / "2024" / pattern.format(id=name)).with_suffix(".png"), truth)
    assert score(*folders, "--pattern", pattern, "--reflection_pattern", "{id}_R", metrics="psnr,reflection_psnr") == 0
    found = rows(tmp_path / "out/per_image.csv")["c"]
    expected = peak_signal_noise_ratio(mixture - truth, halfway(mixture, truth))
    assert float(found["psnr"]) > 90
    assert float(found["reflection_psnr"]) == pytest.approx(expected)


def test_missing_extra_and_double_predictions_are_named(folders, tmp_path, capsys):
    (tmp_path / "2024/b.png").rename(tmp_path / "2024/stray.png")
    assert score(*folders) == 1
    assert "No prediction for 1: b.\nNot in the set, 1: stray." in capsys.readouterr().err
    write_pixels(tmp_path / "2024/b.PNG", pair()[0])
    assert score(*folders) == 1
    assert score(*folders, "--allow_extra") == 0
    write_pixels(tmp_path / "2024/b.jpg", pair()[0])
    assert score(*folders, "--allow_extra", "--overwrite") == 1
    assert "b has several predictions" in capsys.readouterr().err


def test_ids_are_text_however_the_file_system_spells_them(folders, tmp_path):
    write_set(tmp_path / "odd", ["caf\u00e9", "=1+1"])
    write_set(tmp_path / "unused", ["cafe\u0301", "=1+1"], outputs=tmp_path / "outputs")
    assert score("--dataset", "odd", "--predictions", "outputs", "--out", "out") == 0
    assert rows(tmp_path / "out/per_image.csv").keys() == {"caf\u00e9", "'=1+1"}
    assert {image.id for image in Results.read(tmp_path / "out").datasets["odd"].images} == {"caf\u00e9", "=1+1"}


@pytest.mark.parametrize("place", ["zip", "outputs/set", "set/set", "zip/zip"])
def test_outputs_as_unzipping_leaves_them(folders, tmp_path, place):
    assert score(*folders) == 0
    (tmp_path / "zip" / place).parent.mkdir(parents=True)
    (tmp_path / "2024").rename(tmp_path / "zip" / place)
    write_pixels(tmp_path / "zip/__MACOSX/._a.png", pair()[0])
    (tmp_path / "zip/.DS_Store").touch()
    assert score("--dataset", "set", "--predictions", "zip", "--out", "unzipped") == 0
    assert rows(tmp_path / "unzipped/per_image.csv") == rows(tmp_path / "out/per_image.csv")


def test_a_lone_subfolder_of_another_name_is_not_taken_for_the_sets_outputs(folders, tmp_path, capsys):
    (tmp_path / "all").mkdir()
    (tmp_path / "2024").rename(tmp_path / "all/other-set")
    assert score("--dataset", "set", "--predictions", "all", "--out", "out") == 1
    assert "other-set holds this set's outputs, give that folder" in capsys.readouterr().err


def test_a_prediction_of_the_wrong_size_is_named(folders, tmp_path, capsys):
    write_pixels(tmp_path / "2024/b.png", pair(0, 20, 30)[0])
    assert score(*folders) == 1
    assert "b.png: The prediction is 30×20" in capsys.readouterr().err
    assert not (tmp_path / "out/results.json").exists()


def test_several_sets_each_have_a_folder_of_outputs(folders, tmp_path, capsys):
    write_set(tmp_path / "more", ["a"], outputs=tmp_path / "both/more")
    assert score("--dataset", "[set, more]", "--predictions", "2024") == 1
    assert "share ids" in capsys.readouterr().err
    (tmp_path / "2024").rename(tmp_path / "both/set")
    assert score("--dataset", "[set, more]", "--predictions", "both", "--out", "out") == 0
    assert Results.read(tmp_path / "out").average.counts == {"psnr": 3, "ssim": 3}  # they share one


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--metrics", "[psnr, sim]", "no metric `sim`"), ("--protocol", "mine", "native"), ("--pattern", "x.png", "{id}")],
)
def test_a_wrong_option_is_explained(folders, capsys, option, value, message):
    assert score(*folders, option, value) == 1
    assert message in capsys.readouterr().err


def test_psnr_and_ssim_load_no_heavy_library(folders):
    heavy = {"torch", "lightning", "diffusers", "pyiqa", "torchmetrics"}
    program = f"import sys; from sirr_bench.cli.main import main; sys.exit(main() or {heavy} & set(sys.modules) or 0)"
    subprocess.run([sys.executable, "-c", program, "score", "--metrics", "[psnr, ssim]", *folders], check=True)
