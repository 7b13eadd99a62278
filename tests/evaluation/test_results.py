import json
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from sirr_bench.data.sets.samples import ImageSet, Sample
from sirr_bench.errors import UserError
from sirr_bench.evaluation.options import ScoringOptions
from sirr_bench.evaluation.printing import format_results
from sirr_bench.evaluation.results import Provenance, Results, differences, saved_output
from sirr_bench.evaluation.scorer import ImageRecord, Measurement
from sirr_bench.evaluation.summary import collect_results, summarise
from sirr_bench.metrics.fid import frechet_distance
from sirr_bench.metrics.weights import WeightsUsed

OPTIONS = ScoringOptions(metrics=["psnr", "niqe", "fid"])
WEIGHTS = {"niqe": WeightsUsed("a" * 64, True), "fid": WeightsUsed("b" * 64, False)}


def record(dataset, id, psnr, niqe=None):
    features = np.random.default_rng(list(id.encode())).random((3, 8), dtype=np.float32)
    values, undefined = ({"niqe": niqe}, {}) if niqe else ({}, {"niqe": "too small"})
    output = Measurement({"psnr": psnr, **values}, undefined, {"fid": features[0]})
    unprocessed = Measurement({"psnr": 10.0, **values}, undefined, {"fid": features[1]})
    truth, prompts = Measurement(features={"fid": features[2]}), ("a street", "a lamp")
    return ImageRecord(
        dataset, id, output, unprocessed, truth, dataset + id, "", WEIGHTS, prompts, "", {"fid": frechet_distance}
    )


RECORDS = [
    record("x", "a", 20.0, 3.0),
    record("x", 'b, "é"', 30.0),
    record("x", "c", 10 / 3, 5.0),
    record("y", "a", 40.0),
]


def results_of(records=RECORDS, options=OPTIONS, out=Path("/out"), listed=None):
    samples = {"x": [], "y": []}
    for each in listed or records:
        samples[each.dataset].append(Sample(each.id, "scene", Path("/data/m.png"), Path("/data/t.png")))
    sets = [ImageSet(name, "a copy", Path("/data"), tuple(found)) for name, found in samples.items() if found]
    return collect_results(sets, records, options, Provenance("Mine", training_seed=3), partial(saved_output, out))


def test_means_are_per_image_and_the_average_is_weighted():
    summaries = summarise(RECORDS)
    x, y = (summaries.datasets[name].output for name in "xy")
    assert x.means["psnr"] == pytest.approx(160 / 9)
    assert summaries.average.means == {"psnr": pytest.approx((90 + 10 / 3) / 4)}
    assert summaries.input_average.means == {"psnr": 10}
    assert (x.means["niqe"], x.counts["niqe"]) == (4, 2)
    assert "1 of 3 images" in x.notes["niqe"]
    assert y.notes == {"niqe": "undefined: too small", "fid": "undefined: a covariance needs two images"}


def test_order_and_repeats_change_nothing():
    assert summarise([*reversed(RECORDS), *RECORDS[:2]]) == summarise(RECORDS)


def test_an_image_that_was_not_scored_is_named():
    with pytest.raises(UserError, match="x/a"):
        results_of(RECORDS[1:], listed=RECORDS)


def test_results_survive_writing_and_moving(tmp_path):
    records = [*RECORDS, record("y", "same", 99.0)]
    results_of(records, out=tmp_path / "old").write(tmp_path / "old")
    moved = (tmp_path / "old").rename(tmp_path / "new")
    read = Results.read(moved)
    assert read == results_of(records, out=moved)
    assert read.provenance.prompts["y"]["a"] == ["a street", "a lamp"]
    json.loads((moved / "results.json").read_bytes(), parse_constant=pytest.fail)
    rows = ["dataset,id,psnr,niqe", "x,a,20.0,3.0", 'x,"b, ""é""",30.0,', "x,c,3.3333333333333335,5.0", "y,a,40.0,"]
    assert (moved / "per_image.csv").read_text("utf-8").splitlines() == [*rows, "y,same,99.0,"]


@pytest.mark.parametrize(
    ("text", "message"), [('{"format_version": 3}', "Upgrade"), ('{"format_v', "damaged"), ("[]", "damaged")]
)
def test_unreadable_results_are_refused(tmp_path, text, message):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(UserError, match=message):
        Results.read(tmp_path)


def test_differences_name_what_forbids_a_ranking():
    def against(*arguments):
        return [line.split(":")[0] for line in differences(results_of(), results_of(*arguments))]

    assert against([record("x", "a", 25.0, 2.0), *RECORDS[1:]]) == []
    assert against(RECORDS, replace(OPTIONS, protocol="errnet")) == ["protocol"]
    assert against([replace(RECORDS[0], digest="other"), *RECORDS[1:]]) == ["data fingerprint of x"]
    assert against([record("x", "a", 20.0), *RECORDS[1:]]) == ["images of x without niqe"]
    real = WEIGHTS | {"fid": WeightsUsed("c" * 64, True)}
    assert against([replace(each, weights=real) for each in RECORDS]) == ["weights of fid"]


def test_the_printed_table():
    lines = [" ".join(line.split()) for line in format_results(results_of()).splitlines()]
    assert lines[2].startswith("x (a copy) 3 Mine 17.78 4.000 [1]")
    assert lines[3].startswith("unprocessed input 10.00")
    assert lines[4] == "y (a copy) 1 Mine 40.00 undefined [4] undefined [5]"
    assert lines[6].startswith("weighted average 4 Mine 23.33 undefined")
    assert lines[9].startswith("[2] FID: small set")
    assert lines[10].startswith("[3] FID: NOT the published weights")
