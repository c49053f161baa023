import numpy as np
import pytest
import torch
from scipy import fft, stats
from torch import nn
from torch.distributions import Normal, kl_divergence

from mlcourse import frog_vae, frogs
from mlcourse.dct import DCTGaussian
from mlcourse.density import bits_per_dimension
from mlcourse.networks import mlp
from mlcourse.pca import PCA
from mlcourse.training import train
from mlcourse.vae import VAE, Coins, Static


def coins(k=1, d=4, seed=0):
    torch.manual_seed(seed)
    return VAE(mlp(d, 8, 2 * k), nn.Sequential(mlp(k, 8, d), Coins()), k)


def pictures(n, seed=0):
    return torch.rand(n, frogs.D, generator=torch.Generator().manual_seed(seed))


@pytest.mark.parametrize("seed", range(4))
def test_the_price_is_the_divergence_that_torch_computes(seed):
    vae, X = coins(k=1 + seed, seed=seed), torch.eye(4)
    wanted = kl_divergence(Normal(*vae.encode(X)), Normal(0, 1)).sum(dim=1)
    torch.testing.assert_close(vae.terms(X)[1], wanted)


def test_the_bound_falls_short_of_the_evidence_by_the_divergence_from_the_posterior():
    vae, x = coins().requires_grad_(False), torch.tensor([[1.0, 0, 1, 1]])
    z = torch.linspace(-8, 8, 1601)[:, None]
    joint = vae.decoder(z).log_prob(x).sum(dim=1) + Normal(0, 1).log_prob(z[:, 0])
    evidence = (joint.exp().sum() * 0.01).log()
    log_q = Normal(*vae.encode(x)).log_prob(z)[:, 0]
    gap = (log_q.exp() * (log_q - joint + evidence)).sum() * 0.01
    assert gap > 0.02
    assert vae.log_density(x.expand(5000, 4)).mean() == pytest.approx(evidence - gap, abs=0.005)


def test_a_linear_vae_learns_probabilistic_pca():
    torch.manual_seed(0)
    X = torch.randn(500, 1) * torch.tensor([2.0, -1.0, 1.0]) + 0.5 * torch.randn(500, 3)
    vae = VAE(mlp(3, 2), nn.Sequential(mlp(1, 3), Static(start=1.0)), k=1)
    train(vae, VAE.loss, X, steps=500, batch_size=500, step_size=0.03)
    best = PCA.fit(X).probabilistic(1).log_density(X).mean().item()
    assert vae.log_density(X, draws=50).mean().item() == pytest.approx(best, abs=0.03)
    torch.testing.assert_close(vae.sample(20_000, seed=0).T.cov(), X.T.cov(), atol=0.3, rtol=0)


def test_draws_depend_on_their_seed_alone():
    vae, before = coins(), torch.get_rng_state()
    assert torch.equal(vae.sample(20, seed=1), vae.sample(20, seed=1))
    assert not torch.equal(vae.sample(20, seed=1), vae.sample(20, seed=2))
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(
    ("X", "message"),
    [(torch.ones(2, 5), "shape"), (torch.eye(4) / 2, "0 and 1"), (torch.eye(4) / 0, "NaN")],
)
def test_bad_pictures_are_refused(X, message):
    with pytest.raises(ValueError, match=message):
        coins().log_density(X)


def test_ripples_are_the_cosine_transform_and_can_be_undone():
    X = pictures(30)
    ripples = DCTGaussian.fit(X)
    U = ripples.amounts(X)
    theirs = fft.dctn((X - X.mean(dim=0)).view(-1, 3, 32, 32).numpy(), axes=(2, 3), norm="ortho")
    theirs = (ripples.colours.numpy() @ theirs.reshape(30, 3, -1)).reshape(30, -1)
    spread = theirs.std(axis=0, ddof=1)
    np.testing.assert_allclose(U, theirs / spread, atol=1e-4)
    torch.testing.assert_close(ripples.pixels(U), X)
    wanted = stats.norm.logpdf(theirs, scale=spread).sum(axis=1)
    np.testing.assert_allclose(ripples.log_density(X), wanted, atol=0.01)


def test_ripples_that_never_vary_are_refused():
    with pytest.raises(ValueError, match="never varies"):
        DCTGaussian.fit(pictures(1).expand(4, -1))


def test_a_ripple_vae_with_all_weights_zero_is_the_gaussian():
    ripples, vae = DCTGaussian.fit(pictures(30)), frog_vae.ripple_network()
    for weights in vae.parameters():
        nn.init.zeros_(weights)
    X = pictures(3, seed=1)
    bound = frog_vae.DCTVAE(ripples, vae).log_density(X)
    torch.testing.assert_close(bound, ripples.log_density(X), atol=0.01, rtol=0)


@pytest.mark.data
def test_the_code_shortens_the_file_for_test_frogs():
    model, X = frog_vae.on_ripples(steps=100), frogs.load().test[:200]
    with_code, without = (
        bits_per_dimension(m.log_density(X), frogs.D) for m in (model, model.ripples)
    )
    assert with_code < without - 0.1
