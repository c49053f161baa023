from itertools import product

import numpy as np
import pytest
import torch
from scipy.ndimage import shift
from torch import nn

from mlcourse import convnet, judge
from mlcourse._internal import hardware
from mlcourse.unet import UNet


def bars(n, seed):
    """Noise with one bright bar anywhere in it: level for class 0, upright for class 1."""
    rng = np.random.default_rng(seed)
    images, y = rng.integers(100, size=(n, 3, 16, 16), dtype=np.uint8), np.arange(n) % 2
    images[np.arange(n), :, rng.integers(16, size=n)] = 255
    images[y == 1] = images[y == 1].swapaxes(2, 3)
    return torch.tensor(images), torch.tensor(y)


@pytest.mark.parametrize("reach", [0, 1, 2])
def test_augmenting_gives_every_move_and_mirror_and_nothing_else(reach):
    picture = np.arange(3 * 6 * 7, dtype=np.uint8).reshape(3, 6, 7)
    moves = product(range(-reach, reach + 1), repeat=2)
    moved = [shift(picture, (0, *move), order=0, mode="nearest") for move in moves]
    expected = {version.tobytes() for one in moved for version in (one, one[:, :, ::-1])}
    torch.manual_seed(0)
    versions = convnet.augment(torch.tensor(picture).expand(1000, -1, -1, -1), reach)
    assert {version.numpy().tobytes() for version in versions} == expected


def test_it_learns_a_pattern_wherever_it_is():
    torch.manual_seed(0)
    net = convnet.network(c=4)
    convnet.fit(net, *bars(200, seed=0), steps=80, step_size=0.02)
    images, y = bars(300, seed=1)
    guesses = convnet.predict(net, images)
    assert (guesses == y).float().mean() > 0.95
    assert torch.equal(convnet.predict(net, images[:1]), guesses[:1])


def test_the_seed_fixes_the_trained_network(monkeypatch):
    monkeypatch.delenv("SHARED_RESULTS_CACHE", raising=False)
    monkeypatch.setattr("mlcourse.training.device", lambda: torch.device("cpu"))
    a, b, c = (convnet.trained(*bars(64, 0), 2, seed)[-1].weight for seed in (0, 0, 1))
    assert torch.equal(a, b)
    assert not torch.equal(a, c)


def test_bad_input_is_refused():
    (images, y), net = bars(4, seed=0), convnet.network(c=2)
    with pytest.raises(ValueError, match=r"net\.eval"):
        convnet.predict(net, images)
    with pytest.raises(ValueError, match="uint8"):
        convnet.fit(net, images / 255, y, steps=1)
    with pytest.raises(ValueError, match="labels 0 to 9"):
        convnet.fit(net, images, y + 9, steps=1)
    with pytest.raises(ValueError, match="reach"):
        convnet.fit(net, images, y, steps=1, reach=-1)


@pytest.mark.parametrize("allowed", [("cpu",), ()])
def test_layers_get_channels_last_only_on_devices_where_it_works(monkeypatch, allowed):
    """The CPU stands in for Apple's MPS when it is taken off the list."""
    assert "mps" not in hardware.CHANNELS_LAST_DEVICES
    monkeypatch.setattr(hardware, "CHANNELS_LAST_DEVICES", allowed)
    monkeypatch.setattr("mlcourse.training.device", lambda: torch.device("cpu"))
    contiguous = []

    def record(layer, inputs):
        if isinstance(layer, nn.Conv2d | nn.BatchNorm2d | nn.MaxPool2d | nn.AdaptiveAvgPool2d):
            contiguous.append(inputs[0].is_contiguous())

    images, y = bars(4, seed=0)
    images = images.contiguous(memory_format=torch.channels_last)
    with nn.modules.module.register_module_forward_pre_hook(record):
        convnet.fit(convnet.network(c=2), images, y, steps=1)
        judge.train(images, y, steps=1, seed=0)
        UNet(3, (2, 2, 2))(torch.ones(4, 3, 32, 32), torch.ones(4, 1))
    assert set(contiguous) == {not allowed}
