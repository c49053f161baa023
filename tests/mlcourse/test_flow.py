import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from torch.autograd.functional import jacobian

from mlcourse import frog_flow, frogs
from mlcourse.dct import DCTGaussian
from mlcourse.flow import Coupling, Flow, plane_flow
from mlcourse.gaussian import Gaussian
from mlcourse.networks import mlp
from mlcourse.toy_densities import moons
from mlcourse.training import train


def random_flow(d, layers, seed):
    torch.manual_seed(seed)
    couplings = (Coupling(torch.randint(2, (d,)), mlp(d, 8, 2 * d)) for _ in range(layers))
    return Flow(couplings).double().requires_grad_(False)


@given(st.integers(1, 6), st.integers(1, 4), st.integers(0, 1000))
def test_any_flow_is_undone_and_has_autograds_determinant(d, layers, seed):
    flow = random_flow(d, layers, seed)
    X = 3 * torch.randn(1, d).double()
    Z, log_det = flow(X)
    J = jacobian(lambda x: flow(x[None])[0][0], X[0])
    assert log_det.item() == pytest.approx(J.slogdet().logabsdet.item(), abs=1e-9)
    assert torch.allclose(flow.inverse(Z), X)


def test_a_new_flow_is_scipys_standard_normal():
    X = moons(20, seed=0)
    got = plane_flow(3).log_density(X).detach().numpy()
    assert got == pytest.approx(multivariate_normal([0, 0]).logpdf(X), abs=1e-5)


def test_a_trained_flow_beats_a_gaussian_and_draws_from_its_own_density():
    torch.manual_seed(0)
    flow, X, held_out = plane_flow(4, width=16), moons(2000, seed=0), moons(1000, seed=1)
    train(flow, Flow.loss, X, steps=200, step_size=0.01)
    flow.requires_grad_(False)
    assert (flow.log_density(held_out) - Gaussian.fit(X).log_density(held_out)).mean() > 0.3
    side = torch.linspace(-6, 6, 401)
    grid = torch.cartesian_prod(side, side)
    mass = flow.log_density(grid).exp() * 0.03**2
    assert mass.sum() == pytest.approx(1, abs=0.01)
    inside = [(P.abs() < 1).all(dim=1) for P in (grid, flow.sample(20_000, seed=0))]
    assert mass[inside[0]].sum() == pytest.approx(inside[1].float().mean(), abs=0.02)


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="mask must hold"):
        Coupling(torch.tensor([0.5, 1]), mlp(2, 4))
    with pytest.raises(ValueError, match="one or more couplings"):
        plane_flow(0)
    with pytest.raises(ValueError, match=r"shape \(n, 2\)"):
        plane_flow(1).log_density(torch.zeros(4, 1))
    with pytest.raises(ValueError, match="NaN"):
        plane_flow(1).inverse(torch.full((4, 2), torch.nan))


def test_the_frog_flow_starts_as_the_ripples_and_draws_what_it_would_turn_to_noise():
    torch.manual_seed(0)
    X = torch.rand(40, frogs.D)
    model = frog_flow.FrogFlow(DCTGaussian.fit(X), frog_flow.network().requires_grad_(False))
    assert torch.allclose(model.log_density(X), model.ripples.log_density(X), atol=0.05)
    for weights in model.flow.parameters():
        weights += 0.02 * torch.randn_like(weights)
    Z, _ = model.flow(model.whitened(model.sample(3, seed=5)))
    noise = torch.randn(3, frogs.D, generator=torch.Generator().manual_seed(5))
    assert torch.allclose(Z, noise, atol=1e-3)
