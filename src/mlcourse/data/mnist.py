"""MNIST: 70,000 handwritten digits, 28 × 28 pixels in grey.

Used in lectures 11, 16, 17, 18 and 22.
"""

import gzip

import numpy as np
import torch
from torch import Tensor

from mlcourse.data.fetch import Download

ADDRESS = "https://ossci-datasets.s3.amazonaws.com/mnist/"  # torchvision's mirror
SHA256 = {
    "train-images": "440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609",
    "train-labels": "3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c",
    "t10k-images": "8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6",
    "t10k-labels": "f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6",
}
PREFIX = {"train": "train", "test": "t10k"}


def load(split: str = "train") -> tuple[Tensor, Tensor]:
    """Images (n, 28, 28) as uint8, with 255 for ink, and digits (n,) as int64."""
    if split not in PREFIX:
        raise ValueError(f"split must be 'train' or 'test', not {split!r}")
    images = _read(f"{PREFIX[split]}-images", axes=3)
    digits = _read(f"{PREFIX[split]}-labels", axes=1)
    return images, digits.long()


def _read(stem: str, axes: int) -> Tensor:
    name = f"{stem}-idx{axes}-ubyte.gz"
    source = Download(ADDRESS + name, "mnist", {name: SHA256[stem]})
    content = gzip.decompress(source.read(name))
    # The IDX format: a 4-byte magic number, the shape (big-endian), then the values.
    shape = np.frombuffer(content, ">u4", count=axes, offset=4)
    values = np.frombuffer(content, np.uint8, offset=4 + 4 * axes)
    return torch.tensor(values.reshape(shape))
