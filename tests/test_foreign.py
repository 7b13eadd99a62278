import os
import pickle
from pathlib import Path

import numpy as np
import pytest
import torch

from sirr_bench.checkpoints.foreign import read_foreign
from sirr_bench.errors import UserError

PYTHON_2 = Path(__file__).parent / "fixtures" / "python2.pth.tar"


def test_a_file_from_python_2_is_read():
    content = read_foreign(PYTHON_2)
    assert torch.equal(content["state_dict"]["conv.weight"], torch.arange(6.0).reshape(2, 3))
    assert content["optimizer"]["state"] == {140234567890123: {"step": 3}}
    assert content["note"] == "café" * 80


@pytest.mark.parametrize("zipped", [False, True])
def test_numpy_numbers_beside_the_weights_are_read(tmp_path, zipped):
    content = {"best": np.float64(23.7), "epoch": np.int32(3)}
    allowed = set(torch.serialization.get_safe_globals())
    torch.save(content, tmp_path / "a.pth", _use_new_zipfile_serialization=zipped)
    assert read_foreign(tmp_path / "a.pth") == content
    assert set(torch.serialization.get_safe_globals()) == allowed


def test_an_old_file_still_runs_no_code_and_must_be_whole(tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    whole, number = PYTHON_2.read_bytes(), b"I140234567890123\n"
    for content in (number + pickle.dumps(Call(), 2)[2:-1]).join(whole.rsplit(number, 1)), whole[:-4]:
        (tmp_path / "a.pth").write_bytes(content)
        with pytest.raises(UserError, match="not a whole PyTorch file"):
            read_foreign(tmp_path / "a.pth")
    assert not (tmp_path / "ran").exists()
