"""The benchmark's peers still compute what our methods do. Nothing is timed."""

import pytest
import torch

from tests.speed.contenders import ROWS, Inference, Update


@pytest.mark.parametrize("name", [name for name, row in ROWS.items() if row.peer_name != "XReflection"])
def test_a_peer_gives_our_output_and_our_loss(name):
    row, found = ROWS[name], []
    for method, is_peer in ((row.ours("debug"), False), (row.peer_of(row.ours("debug")), True)):
        output = Inference(method, "32-true", (32, 48))()
        update = Update(method, "32-true", 64, 1, None, is_peer)
        update.lay_out(torch.channels_last)
        found.append((output, update()))
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-4)
