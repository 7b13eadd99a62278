from types import SimpleNamespace

import pytest
import torch

from sirr_bench.data.module import ReflectionData, WeightedSet
from sirr_bench.data.split import split_by_scene
from sirr_bench.data.stream import collate, to_batch
from sirr_bench.errors import UserError
from sirr_bench.images import read_pixels, write_pixels
from tests.running import write_pairs


@pytest.fixture
def data(tmp_path):
    """Pairs whose truth is the mixture's negative, so that any misalignment shows."""
    folder = write_pairs(tmp_path / "pairs", 6, (32, 50))
    for path in (folder / "blended").iterdir():
        write_pixels(folder / "transmission_layer" / path.name, 255 - read_pixels(path))
    return ReflectionData(pairs=[WeightedSet(str(folder), 3)], photos="demo-train", crop_size=16)


def test_sources_are_drawn_by_weight_and_pairs_stay_aligned(data):
    stream = data.stream(held_out=False)
    batch = to_batch(collate([stream[index] for index in range(200)]), data.recipe)
    real = ~batch.has_reflection
    assert real.float().mean() == pytest.approx(0.75, abs=0.08)
    assert (batch.mixture + batch.transmission - 1)[real].abs().max() < 2.5 / 255
    torch.testing.assert_close(batch.reflection[real], (batch.mixture - batch.transmission)[real].clamp(min=0))
    assert [bool(drawn) for drawn in batch.parameters] == [bool(prompt) for prompt in batch.prompts] == (~real).tolist()


def test_samples_do_not_depend_on_batch_size_workers_ranks_or_epochs(data, monkeypatch):
    def mixtures(size, ranks, workers, epochs=1):
        monkeypatch.setattr(ReflectionData, "ranks", ranks)
        shares = []
        for rank in range(ranks):
            monkeypatch.setattr(ReflectionData, "rank", rank)
            own = ReflectionData(**data.hparams | {"batch_size": size, "workers": workers, "epoch_size": 12 // epochs})
            shares.append([batch.mixture for loader in [own.train_dataloader()] * epochs for batch in loader])
        return torch.cat([mixture for step in zip(*shares, strict=True) for mixture in step])

    assert len(mixtures(12, 1, 0)) == 12
    assert torch.equal(mixtures(12, 1, 0), mixtures(2, 3, 0))
    assert torch.equal(mixtures(12, 1, 0), mixtures(3, 1, 2, epochs=2))


def test_validation_shares_no_image_with_training_and_ignores_the_seed(data):
    def images(held_out):
        real, synthetic = data.stream(held_out=held_out).sources
        return {sample.mixture for sample in real.samples} | {photo.path for photo in synthetic.pairs.photos}

    assert images(True) and images(False) and not images(True) & images(False)
    before = data.stream(held_out=True)[0].seed, data.stream(held_out=False)[0].seed
    data.seed = 1
    assert data.stream(held_out=True)[0].seed == before[0]
    assert data.stream(held_out=False)[0].seed != before[1]


def test_scenes_are_never_divided():
    shots = [SimpleNamespace(scene=str(index // 3)) for index in range(60)]
    training, held_out = split_by_scene(shots, 0.1, 1, "set")
    assert (len(training), len(held_out), len({shot.scene for shot in held_out})) == (54, 6, 2)
    with pytest.raises(UserError, match="validation_share 0"):
        split_by_scene(shots[:3], 0.1, 1, "set")


def test_only_training_pairs_are_varied_and_the_cache_changes_nothing(tmp_path):
    def drawn(held_out, **settings):
        data = ReflectionData(pairs=tmp_path, crop_size=16, validation_share=0.5, **settings)
        stream = data.stream(held_out=held_out)
        return torch.stack([stream[index].layers for index in range(4)])

    write_pairs(tmp_path, 2)
    assert drawn(False, cache_megabytes=0).equal(drawn(False))
    cleared = drawn(False, pair_variation={"strength": [0, 0]})
    assert cleared[:, 0].equal(drawn(False)[:, 1])
    assert not cleared[:, 2].any()
    assert drawn(True, pair_variation={"strength": [0, 0]}).equal(drawn(True))
