"""Wei et al., "Single Image Reflection Removal Exploiting Misaligned Training Data and Network Enhancements", 2019."""

from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import SqueezeExcitation

from sirr_bench.config.recording import Recorded
from sirr_bench.errors import require
from sirr_bench.losses.vgg import FIRST_RELUS, Vgg
from sirr_bench.methods.baselines.blocks import ConvRelu, ImageHead, ResidualBlock, conv
from sirr_bench.methods.baselines.hypercolumn import HypercolumnConv, hypercolumn


class ERRNet(Recorded, nn.Module):
    """Residual blocks with channel attention over a hypercolumn, then pyramid pooling. It gives the transmission.

    Args:
        width: Channels of every hidden layer; a multiple of 4, from 8.
        depth: Residual blocks.
        vgg_width: Channels of VGG's first block. Only a random VGG can be narrower than 64.
    """

    smallest_side = 32

    def __init__(self, width: int = 256, depth: int = 13, vgg_width: int = 64) -> None:
        super().__init__()
        require(width >= 8 and width % 4 == 0, f"ERRNet's width must be a multiple of 4, from 8, not {width}.")
        self.vgg = Vgg(FIRST_RELUS, vgg_width)
        self.reader = HypercolumnConv(3 + sum(self.vgg.widths), width)
        self.down = nn.Sequential(ConvRelu(width, width), ConvRelu(width, width, stride=2))
        self.blocks = nn.Sequential(
            *(ResidualBlock(width, SqueezeExcitation(width, width // 8), scale=0.1, bias=True) for _ in range(depth))
        )
        self.up = nn.ConvTranspose2d(width, width, 4, stride=2, padding=1)
        self.smooth = ConvRelu(width, width)
        self.pyramid = nn.ModuleList(conv(width, width // 4, 1, bias=False) for _ in range(4))
        self.fuse = HypercolumnConv(2 * width, width, mode="nearest")
        self.head = ImageHead(width, 1)

    def forward(self, mixture: Tensor) -> Tensor:
        features = self.reader(hypercolumn(self.vgg, mixture)).relu_()
        for layer in (*self.down, *self.blocks):  # one at a time, so that each input is freed
            features = layer(features)
        features = self.smooth(self.up(features).relu_())
        contexts, pooled = [], features
        for step, reduce in zip((4, 2, 2, 2), self.pyramid, strict=True):  # means over 4, 8, 16 and 32 pixels
            pooled = F.avg_pool2d(pooled, step)
            contexts.append(F.leaky_relu(reduce(pooled), 0.2))
        transmission = self.head(F.leaky_relu_(self.fuse([*contexts, features]), 0.2))
        return transmission[..., : mixture.shape[-2], : mixture.shape[-1]]  # an odd side has grown by one
