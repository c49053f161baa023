"""The frog models of lectures 13 to 16, fitted again for comparison (lecture 24).

Each is fitted to all the training frogs, with the settings that its lecture chose. Each
has `log_density(X)` and `sample(count, seed)`, so `yardsticks.score` can evaluate it.
"""

from mlcourse import frogs
from mlcourse.factors import FactorModel
from mlcourse.gaussian import Gaussian
from mlcourse.kernel_density import KernelDensity
from mlcourse.pca import PCA
from mlcourse.pooling import pooled_root, reweighted
from mlcourse.quilt import Quilt
from mlcourse.student import StudentT

STRENGTH = 32_000


def gaussian() -> Gaussian:
    return Gaussian.fit(frogs.load().train)


def copier(bandwidth: float = 0.01) -> KernelDensity:
    """A kernel density estimate so narrow that it only copies training frogs."""
    return KernelDensity(frogs.load().train, bandwidth)


def mixture(K: int = 8) -> Quilt:
    """Independent patches, each from a mixture of Gaussians."""
    return Quilt.fit(frogs.load().train, K)


def shrunk_gaussian(strength: float = STRENGTH) -> Gaussian:
    fit = Gaussian.fit(frogs.with_mirrors(frogs.load().train))
    return Gaussian(fit.mean, pooled_root(fit, strength).T)


def student_t(nu: float = 4.6, c: float = 0.53, strength: float = STRENGTH) -> StudentT:
    """A Student t from the shrunk Gaussian. c scales its scale matrix."""
    start, X = shrunk_gaussian(strength), frogs.with_mirrors(frogs.load().train)
    model = reweighted(StudentT(start.mean, start.root.T, 4), X, strength)
    return StudentT(model.mean, c**0.5 * model.L, nu)


def probabilistic_pca(k: int = 1000) -> FactorModel:
    return PCA.fit(frogs.load().train).probabilistic(k)
