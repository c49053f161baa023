import pytest
import torch
from scipy.fft import dctn, idctn

from mlcourse import frog_diffusion, frogs
from mlcourse.dct import DCTGaussian
from mlcourse.frog_denoiser import FrogDenoiser, WienerFilter, fit


@pytest.fixture(scope="module")
def squares():
    """Pictures of a pale square on a dark ground, far from any Gaussian's draws."""
    torch.manual_seed(0)
    pictures = 0.2 + 0.01 * torch.randn(200, *frogs.SHAPE)
    for picture, (i, j) in zip(pictures, torch.randint(20, (200, 2)), strict=True):
        picture[:, i : i + 12, j : j + 12] += 0.6
    return pictures.flatten(1)


@pytest.fixture(scope="module")
def ripples(squares):
    return DCTGaussian.fit(squares)


def test_the_gaussian_denoiser_shrinks_scipys_cosine_transform(squares, ripples):
    sigma = torch.tensor([[0.02], [0.3], [5.0]])
    X = squares[:3] + sigma * torch.randn(3, frogs.D)
    planes = (ripples.colours @ (X - ripples.mean).view(3, 3, 1024)).view(3, 3, 32, 32)
    share = (ripples.std**2 / (ripples.std**2 + sigma**2)).view(planes.shape)
    amounts = dctn(planes.numpy(), axes=(2, 3), norm="ortho") * share.numpy()
    planes = torch.tensor(idctn(amounts, axes=(2, 3), norm="ortho")).flatten(2)
    expected = ripples.mean + (ripples.colours.T @ planes).flatten(1)
    assert torch.allclose(WienerFilter(ripples)(X, sigma), expected, atol=1e-4)


def test_the_untrained_model_is_the_gaussian_with_a_loss_of_one(squares, ripples):
    torch.manual_seed(0)
    model, sigma = FrogDenoiser(ripples), torch.ones(4, 1)
    assert torch.equal(model(squares[:4], sigma), model.gaussian(squares[:4], sigma))
    assert model.loss(squares).item() == pytest.approx(1, abs=0.05)


def test_training_beats_the_gaussian(squares, ripples):
    model = FrogDenoiser(ripples)
    model.load_state_dict(fit(squares, steps=40, seed=0))
    sigma = torch.full((50, 1), 0.3)
    X = squares[:50] + sigma * torch.randn(50, frogs.D)
    ours, theirs = ((D(X, sigma) - squares[:50]).square().mean() for D in (model, model.gaussian))
    assert ours < 0.98 * theirs


def test_draws_depend_on_their_seed_alone(ripples):
    gaussian, state = WienerFilter(ripples), torch.get_rng_state()
    first, again, other = (frog_diffusion.draw(gaussian, 3, seed) for seed in (0, 0, 1))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert first.shape == (3, frogs.D)
    assert 0 <= first.min() < first.max() <= 1
    assert torch.equal(state, torch.get_rng_state())


def test_guidance_stretches_the_correction_only_under_heavy_noise(squares, ripples):
    torch.manual_seed(0)
    model, X, sigma = FrogDenoiser(ripples), squares[:2], torch.tensor([[0.1], [1.0]])
    torch.nn.init.normal_(model.unet.head[0].weight)
    plain = model.gaussian(X, sigma)
    stretched = frog_diffusion.guided(model, 2.0)(X, sigma) - plain
    stretch = stretched.norm(dim=1) / (model(X, sigma) - plain).norm(dim=1)
    assert stretch.tolist() == pytest.approx([1, 2], rel=1e-3)
