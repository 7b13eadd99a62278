"""Metrics from pyiqa, from torchmetrics and of the user's own, from the command line to the report."""

import copy
import pickle
import socket
import subprocess
import sys

import numpy as np
import pytest
import torch
from torchmetrics.functional.image import multiscale_structural_similarity_index_measure as ms_ssim
from torchmetrics.image import MultiScaleStructuralSimilarityIndexMeasure, PeakSignalNoiseRatio
from torchmetrics.image.fid import FrechetInceptionDistance
from torchmetrics.image.kid import KernelInceptionDistance

import sirr_bench
from sirr_bench.errors import UserError
from sirr_bench.evaluation.loading import SampleImages
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.results import Results
from sirr_bench.evaluation.scorer import OutputLayers, Scorer
from sirr_bench.evaluation.summary import summarise
from sirr_bench.images import to_tensor
from tests.evaluation.pictures import halfway, pair, write_set
from tests.metrics.own import Brightness, Colours, Error, Worst
from tests.running import refusal, rows, run

SIZE = {"height": 180, "width": 190}
OUTPUTS = [to_tensor(halfway(*pair(index, **SIZE))) for index in range(3)]
TRUTHS = [to_tensor(pair(index, **SIZE)[1]) for index in range(3)]
PSNR = "torchmetrics.image.PeakSignalNoiseRatio"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    top = tmp_path_factory.mktemp("scored")
    return write_set(top / "set", outputs=top / "outputs", **SIZE), top / "outputs"


def means(folders, *metrics):
    return list(sirr_bench.score(*folders, metrics=metrics).average.means.values())


def test_pyiqa_from_the_command_line_to_tables_that_do_not_import_it(folders, tmp_path):
    from tests.metrics import peers  # noqa: F401

    gmsd = sys.modules["pyiqa"].create_metric("gmsd", device="cpu")
    out = tmp_path / "out"
    run("score", "--dataset", folders[0], "--predictions", folders[1], "--metrics", "[pyiqa:gmsd]", "--out", out)
    found = [float(row["pyiqa:gmsd"]) for row in rows(out / "per_image.csv")]
    assert found == pytest.approx([float(gmsd(*each)) for each in zip(OUTPUTS, TRUTHS, strict=True)], abs=1e-6)
    script = (
        "import sys, sirr_bench; comparison = sirr_bench.compare(sys.argv[1]); print(ascii(comparison));"
        "comparison.write_report(sys.argv[2]); assert not {'torch', 'pyiqa'} & sys.modules.keys()"
    )
    table = subprocess.check_output([sys.executable, "-c", script, out, tmp_path / "r.html"], text=True)
    source = f"from pyiqa {sys.modules['pyiqa'].__version__}"
    assert all(part in table for part in (r"pyiqa:gmsd \u2193", f"**{np.mean(found):.4f}**", source))
    assert source in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_pyiqa_cannot_switch_tensorfloat_on(monkeypatch):
    from tests.metrics import peers

    monkeypatch.setattr(peers.psnr_arch, "psnr", lambda *_, **__: torch.tensor(torch.backends.cudnn.allow_tf32))
    assert sirr_bench.metrics.PyIQA("psnr")(OUTPUTS[0], TRUTHS[0]) == 0
    assert torch.backends.cudnn.allow_tf32


def test_pyiqa_leaves_no_trace_and_downloads_nothing_offline(tmp_path, monkeypatch):
    script = """
import os, random, sys, warnings, numpy, torch, unittest.mock, PIL.ImageFile
from sirr_bench.metrics import PyIQA
sys.modules["cv2"] = unittest.mock.MagicMock()
looked_up = []
def guard(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        looked_up.append(arguments)
        raise OSError
sys.addaudithook(guard)
def state():
    generators = random.getstate(), numpy.random.get_state()[1].tolist(), torch.get_rng_state().tolist()
    return generators, PIL.ImageFile.LOAD_TRUNCATED_IMAGES, dict(os.environ), list(warnings.filters)
before = state()
PyIQA("gmsd")
try:
    PyIQA("cnniqa")
except Exception as error:
    print(error)
assert state() == before and not looked_up
"""
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    assert "SIRR_BENCH_OFFLINE forbids" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_without_pyiqa_the_message_names_the_extra(folders, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pyiqa", None)
    resolve = socket.getaddrinfo
    assert "sirr-bench[pyiqa]" in refusal(capsys, "score", "--dataset", folders[0], "--metrics", "pyiqa:gmsd")
    assert socket.getaddrinfo is resolve


def test_torchmetrics_scores_each_image_in_the_unit_range(folders):
    ours, theirs = means(folders, "psnr", PSNR)
    assert theirs == pytest.approx(ours, abs=1e-4)
    expected = np.mean([float(ms_ssim(*each, data_range=1.0)) for each in zip(OUTPUTS, TRUTHS, strict=True)])
    path = "torchmetrics.image.MultiScaleStructuralSimilarityIndexMeasure"
    a, b = (sirr_bench.score(*folders, metrics=[x]) for x in (path, MultiScaleStructuralSimilarityIndexMeasure()))
    assert [*a.average.means.values(), *b.average.means.values()] == pytest.approx([expected] * 2, abs=1e-6)
    assert a.scoring == b.scoring


def test_an_image_too_small_for_a_metric_has_its_reason(tmp_path):
    results = sirr_bench.score(write_set(tmp_path), metrics=[MultiScaleStructuralSimilarityIndexMeasure()])
    assert "must be larger than 160" in str(results)
    assert not results.average.means


@pytest.mark.filterwarnings("ignore:Metric `Kernel")
@pytest.mark.parametrize(
    ("kind", "settings"), [(FrechetInceptionDistance, {}), (KernelInceptionDistance, {"subset_size": 3, "subsets": 2})]
)
def test_a_metric_of_the_whole_set_sees_each_image_once(folders, kind, settings):
    direct = kind(Colours(), normalize=True, **settings)
    direct.update(torch.cat(OUTPUTS), real=False)
    direct.update(torch.cat(TRUTHS), real=True)
    expected = pytest.approx([float(np.ravel(direct.compute())[0])], rel=1e-5)
    arguments = {"feature": {"class_path": "tests.metrics.own.Colours"}, **settings}
    choice = {"class_path": f"{kind.__module__}.{kind.__name__}", "init_args": arguments}
    assert means(folders, choice) == expected
    assert means(folders, kind(Colours(), **settings)) == expected

    scorer, pairs = Scorer(ScoringOptions(metrics=[choice])), [pair(index, **SIZE) for index in range(3)]
    records = [
        scorer.score("s", str(n), SampleImages.from_pixels(*x), OutputLayers(halfway(*x))) for n, x in enumerate(pairs)
    ]
    exchanged = pickle.dumps(records + records[:1])
    assert list(summarise(pickle.loads(exchanged)).average.means.values()) == expected
    assert max(len(exchanged), len(pickle.dumps(scorer.options))) < 5000
    assert copy.deepcopy(scorer.options).outside[kind.__name__] is scorer.options.outside[kind.__name__]


def test_a_users_own_metrics(folders):
    errors = [float((output - truth).abs().mean()) for output, truth in zip(OUTPUTS, TRUTHS, strict=True)]
    used = Error()
    used.update(OUTPUTS[0], OUTPUTS[0])
    found = means(folders, used, {"metric": Brightness(), "higher_is_better": True}, Worst())
    assert found == pytest.approx([np.mean(errors), float(torch.cat(OUTPUTS).mean()), max(errors)], rel=1e-5)
    assert (used.update_count, float(used.compute())) == (1, 0)


def test_other_settings_or_code_are_not_ranked(folders, tmp_path, monkeypatch):
    def scored(metric):
        return sirr_bench.score(*folders, metrics=["psnr", metric])

    assert "**" in str(sirr_bench.compare([scored(Error()), scored("tests.metrics.own.Error")]))
    unlike = [scored(Error()), scored(Error(power=2))]
    with pytest.raises(UserError, match="definition of Error"):
        sirr_bench.compare(unlike)
    assert "Error" not in str(sirr_bench.compare(unlike, metrics=["psnr"]))

    source = (
        "from tests.metrics.own import Error\nWIDTH = {}\ndef scaled(x):\n    return x * {}\n"
        "class Mine(Error):\n    def update(self, a, b):\n        super().update(scaled(a), b)\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    versions = []
    for constants in ((1, 2), (33, 2), (1, 444)):
        (tmp_path / "my_metric.py").write_text(source.format(*constants))
        versions.append(scored("my_metric.Mine").scoring.metrics["Mine"].version)
        del sys.modules["my_metric"]
    assert versions[0] == versions[1] != versions[2]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ("[gmsd]", "There is no metric `gmsd`"),
        ("[no.such.Metric]", "does not import"),
        ("[torch.nn.ReLU]", "not a subclass of torchmetrics.Metric"),
        ("[tests.metrics.own.Brightness]", "higher_is_better"),
        (f"[{PSNR}, {PSNR}]", "give each a `name`"),
        (f"[{{class_path: {PSNR}, init_args: {{data_range: 255}}}}]", "Set data_range to 1.0"),
        (f"[{{class_path: {PSNR}, init_args: {{bass: 2}}}}]", "bass"),
        (f"[{{class_path: {PSNR}, name: psnr}}]", "is taken"),
        (f"[{{class: {PSNR}}}]", "no setting `class`"),
    ],
)
def test_mistakes(folders, capsys, metrics, message):
    assert message in refusal(capsys, "score", "--dataset", folders[0], "--metrics", metrics)


def test_results_keep_a_metrics_name_direction_and_library(folders, tmp_path):
    choice = {"metric": PeakSignalNoiseRatio(1.0), "name": "theirs"}
    results = sirr_bench.score(*folders, metrics=[choice], out=tmp_path)
    info = Results.read(tmp_path).scoring.metrics["theirs"]
    assert (info.heading, info.library, info.version) == (
        "theirs ↑",
        "torchmetrics",
        sys.modules[info.library].__version__,
    )
    assert Results.read(tmp_path) == results
