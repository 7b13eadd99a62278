"""What the small L-DiffER is compared with: a network that regresses the transmission, and reads no prompt."""

from torch import Tensor, nn

from sirr_bench.methods.compact.light_unet import Level


class PlainUNet(nn.Module):
    size_multiple = 8

    def __init__(self, width: int = 24) -> None:
        super().__init__()
        self.reflection = nn.Sequential(
            nn.Conv2d(3, width, 3, padding=1), Level(width, [2 * width] * 3), nn.Conv2d(width, 3, 3, padding=1)
        )

    def forward(self, mixture: Tensor) -> Tensor:
        return mixture - self.reflection(2 * mixture - 1)
