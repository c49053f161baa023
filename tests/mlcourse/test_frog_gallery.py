from types import SimpleNamespace

import matplotlib.pyplot as plt
import pytest
import torch

from coursekit.execute import shared
from mlcourse import frog_gallery, frogs
from mlcourse.kernel_density import KernelDensity


def test_each_model_is_fitted_once_and_shared(monkeypatch, tmp_path):
    X, fits = torch.rand(5, frogs.D), []
    model = KernelDensity(X[:2], bandwidth=0.5)
    for name, value in shared.variables(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(frogs, "load", lambda: SimpleNamespace(test=X))
    monkeypatch.setattr(frog_gallery, "DENSITIES", {"tiny": lambda: fits.append(1) or model})
    monkeypatch.setattr(frog_gallery.frog_diffusion, "samples", lambda seed: X)
    for _ in range(2):
        draws, log_densities = frog_gallery.exhibits(seed=3)
        assert list(draws) == ["tiny", "diffusion"]
        assert torch.equal(draws["tiny"], model.sample(1000, seed=3).clamp(0, 1))
        assert torch.equal(log_densities["tiny"], model.log_density(X))
    assert len(fits) == 1


def test_each_column_holds_the_frogs_of_its_title(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    shades = {"dark": 0.2, "pale": 0.9}
    frog_gallery.show_columns({k: torch.full((5, frogs.D), v) for k, v in shades.items()}, 3)
    axes = plt.gcf().axes
    plt.close()
    assert [ax.get_title() for ax in axes[:2]] == list(shades)
    assert [ax.images[0].get_array().mean() for ax in axes] == pytest.approx([0.2, 0.9] * 3)
