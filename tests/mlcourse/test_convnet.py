from itertools import product

import numpy as np
import pytest
import torch
from scipy.ndimage import shift

from mlcourse import convnet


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
