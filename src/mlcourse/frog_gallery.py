"""Samples from every model of frogs, shared with the home page (lecture 24)."""

import textwrap
from collections.abc import Callable, Mapping

import matplotlib.pyplot as plt
from torch import Tensor

from mlcourse import frog_diffusion, frog_flow, frog_models, frog_vae, frogs
from mlcourse.images import draw_image
from mlcourse.keeping import kept
from mlcourse.yardsticks import SAMPLES, Model

DENSITIES: dict[str, Callable[[], Model]] = {
    "Gaussian": frog_models.gaussian,
    "mixture": frog_models.mixture,
    "shrunk Gaussian": frog_models.shrunk_gaussian,
    "Student t": frog_models.student_t,
    "probabilistic PCA": frog_models.probabilistic_pca,
    "VAE on pixels": frog_vae.on_pixels,
    "VAE on ripples": frog_vae.on_ripples,
    "flow": frog_flow.load,
}


def exhibits(seed: int = 0) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """Each model's 1,000 samples, as rows in [0, 1], and its test log densities.

    For a VAE the second is the ELBO. The diffusion model has only the first.
    """
    test = frogs.load().test
    results = {name: kept(_fit_and_draw, name, test, seed) for name in DENSITIES}
    draws = {name: result["draws"] for name, result in results.items()}
    draws["diffusion"] = frog_diffusion.samples(seed=seed)
    return (
        {name: X.clamp(0, 1) for name, X in draws.items()},
        {name: result["log density"] for name, result in results.items()},
    )


def show_columns(draws: Mapping[str, Tensor], count: int) -> None:
    """The first `count` frogs of each kind, in a column under its name."""
    size = (0.78 * len(draws), 0.78 * count + 0.35)
    figure, axes = plt.subplots(count, len(draws), figsize=size, squeeze=False)
    figure.set_layout_engine("compressed", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)
    for column, (name, X) in zip(axes.T, draws.items(), strict=True):
        column[0].set_title(textwrap.fill(name, 10, break_long_words=False), size=8.5)
        for ax, picture in zip(column, frogs.pictures(X[:count]), strict=True):
            draw_image(ax, picture)
    plt.show()


def _fit_and_draw(name: str, X: Tensor, seed: int) -> dict[str, Tensor]:
    model = DENSITIES[name]()
    draws = model.sample(SAMPLES, seed).float()
    return {"draws": draws, "log density": model.log_density(X)}
