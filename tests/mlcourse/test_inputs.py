"""Every function that takes data gives the same answer however the data is held."""

import dataclasses
import inspect
import pkgutil
from functools import partial
from importlib import import_module
from itertools import product
from operator import attrgetter

import numpy as np
import pandas as pd
import pytest
import torch
from matplotlib.figure import Figure
from scipy.sparse import csr_array
from torch import Tensor, nn

import mlcourse
from mlcourse._internal.tensors import public_functions

MODULES = [m.name for m in pkgutil.iter_modules(mlcourse.__path__) if not m.ispkg]
for module in MODULES:
    import_module(f"mlcourse.{module}")
m = mlcourse


def whole(*shape, low=0, high=9):
    """Floats with whole values, which every dtype below can hold exactly."""
    rng = torch.Generator().manual_seed(sum(shape) + high)
    return torch.randint(low, high, shape, generator=rng).float()


def table(values):
    array = values.numpy()
    if array.ndim not in (1, 2):
        return array
    kind = pd.Series if array.ndim == 1 else pd.DataFrame
    return kind(array, index=np.arange(len(array))[::-1])


def mixed_table(values):
    frame = table(values)
    return frame.astype({0: "Int64"}) if isinstance(frame, pd.DataFrame) else frame


FORMS = {
    "array": lambda t: t.numpy(),
    "reversed strides": lambda t: np.flip(np.flip(t.numpy(), 0).copy(), 0),
    "list": Tensor.tolist,
    "pandas": table,
    "mixed columns": mixed_table,
    "float64 array": lambda t: t.double().numpy(),
    "float64 tensor": Tensor.double,
    "int32 array": lambda t: t.int().numpy(),
    "int64 tensor": Tensor.long,
    "uint8 tensor": Tensor.byte,
}

torch.manual_seed(0)
X, y = whole(12, 2, high=40), (torch.arange(12) % 2)
apart = X + 50 * y[:, None]
theta, Z, t = whole(3, high=2), whole(12, 1, high=3), whole(12)
centres, eye, ones = X[:2], torch.eye(2), torch.ones(2)
codes, sequence = whole(70, high=5).long(), whole(1, 3, 8, high=3)
pictures, photos = whole(2, 3, 4, 4), whole(2, 3, 32, 32, high=256).byte()
frogs, sigma = whole(2, 3072, high=2), torch.ones(2, 1)
many_frogs = whole(40, 3072, high=2)
levels, R = torch.tensor([4.0, 2, 1]), nn.functional.one_hot(y).float()

risk, softmax_risk = m.logistic.Risk(X, y, 0.1), m.softmax.SoftmaxRisk(X, y, 2)
logistic = m.logistic.LogisticRegression(theta[:2], 1.0)
softmax = m.softmax.SoftmaxRegression(whole(2, 3))
perceptron, V = m.perceptron.Perceptron(ones, -30), whole(5, 3, low=1)
gaussian, pca = m.gaussian.Gaussian.fit(X), m.pca.PCA.fit(X)
factors = m.factors.FactorModel(ones, ones[:, None], ones)
mixture, student = m.mixture.m_step(X, R, 0.1), m.student.StudentT(ones, eye, 4)
gradient = softmax_risk.gradient
kde = m.kernel_density.KernelDensity(X, 1)
words = m.word_vectors.WordVectors
kernel, rows = m.kernels.gaussian(9.0), [torch.arange(12)]
layers, denoiser = m.backprop.initial([2, 3, 2], 0), m.exact_denoiser.MixtureDenoiser(centres, 1)
flow, attention = m.flow.plane_flow(2, 4), m.attention.SelfAttention(8, 2)
vae = m.vae.VAE(m.networks.mlp(2, 2), nn.Sequential(m.networks.mlp(1, 2), m.vae.Static(1)), 1)
gan = m.gan.GAN(m.networks.mlp(1, 2), m.networks.mlp(2, 1), 1)
gpt, net = m.transformer.GPT(5, 8, 2, 1), m.convnet.network(2).eval()
dct = m.dct.DCTGaussian.fit(many_frogs)
frog_denoiser = m.frog_denoiser.FrogDenoiser(dct)
frog_flow = m.frog_flow.FrogFlow(dct, m.frog_flow.network(1, 2))
patches = m.mixture.Mixture(torch.ones(1), torch.zeros(1, 192), torch.eye(192)[None])
scaler, tree = m.scaling.Scaler.fit(X), m.trees.Tree.fit(X, y)
forest, boosting = m.trees.Forest.fit(X, y, 2, 1, 1, 0), m.trees.Boosting.fit(X, y, 2, 1, 0.1, 1)
regressor = m.regressor.LibraryRegressor(0.001, max_steps=2).fit(X, y)


def drawn(draw, *args):
    ax = Figure().subplots()
    draw(ax, *args)
    return [image.get_array() for image in ax.images], [c.get_offsets() for c in ax.collections]


def gan_step(X):
    players = gan.discriminator, gan.generator
    return gan.turn(X, [torch.optim.Adam(player.parameters(), 0) for player in players], 0)


def newton(theta):
    return m.descent.newton(risk.loss, risk.gradient, risk.hessian, theta, 1)


def teach(codes):
    return m.next_character.teach(m.transformer.GPT(5, 8, 2, 1), codes, 1, 0.1, 0)


def train(X, y):
    return m.training.train(nn.Linear(2, 2), m.networks.classification_loss, X, y, steps=2)


def evaluate(X_train, y_train, X_valid, y_valid):
    return m.metrics.accuracy(y_valid, m.neighbours.vote(X_train, y_train, X_valid, 1))


def methods(owner, names, *args):
    return [(f"{owner}.{name}", *args) for name in names.split()]


# The name of what is tested, then its arguments. A method's first argument is the object.
# A function in the first place stands in for one that needs more preparation.
CASES = [
    ("attention.attention_weights", sequence, sequence),
    ("attention.rotate", sequence),
    *methods("attention.SelfAttention", "look forward", attention, sequence),
    ("backprop.forward", layers, X),
    ("backprop.backward", layers, X, y),
    ("characters.Alphabet.decode", m.characters.Alphabet("abcde"), codes),
    ("convnet.augment", photos, 1),
    ("convnet.centred", photos),
    ("convnet.fit", lambda *data: m.convnet.fit(m.convnet.network(2), *data, 1), photos, y[:2]),
    ("convnet.loss", net, photos, y[:2]),
    ("convnet.predict", net, photos),
    ("convolution.batch_norm", pictures),
    ("convolution.convolve", pictures, whole(1, 3, 2, 2)),
    ("convolution.max_pool", pictures),
    ("copies.closest", frogs, frogs, 0),
    ("copies.shifted", frogs, 1, 1),
    ("density.bits_per_dimension", t, 2),
    ("density.dequantize", photos, 0),
    ("density.smooth", t, theta, 1.0),
    ("descent.gradient_descent", partial(m.descent.gradient_descent, risk.gradient), theta, 0.1, 2),
    ("descent.momentum", partial(m.descent.momentum, risk.gradient), theta, 0.1, 2),
    ("descent.newton", newton, 0 * theta),
    ("diffusion.step", X, apart, 2.0, 1.0, False),
    ("diffusion.sample", partial(m.diffusion.sample, denoiser), X, levels, False),
    ("diffusion.walk", partial(m.diffusion.walk, denoiser), X, levels, False),
    ("exact_denoiser.MixtureDenoiser", lambda C: type(denoiser)(C)(X, Z + 1), centres),
    ("exact_denoiser.MixtureDenoiser.__call__", denoiser, X, Z + 1),
    ("factors.FactorModel", lambda *a: type(factors)(*a).log_density(X), ones, eye, ones),
    *methods("factors.FactorModel", "posterior log_density", factors, X),
    ("factors.FactorModel.fill", factors, X, torch.tensor([True, False])),
    ("factors.factor_analysis", X, factors, 1, 0.1),
    ("fairness.audit", y, t > 4, y),
    ("fairness.confusion_by_group", y, t > 4, y),
    ("fairness.rate_by_group", t > 4, y, t > 1),
    ("fairness.wilson", t, t + 200),
    ("features.crossed", X, X),
    ("features.polynomial", X, 2),
    ("features.random_waves", X, 3, 1.0, 0),
    ("features.waves", t, 7, 2),
    ("flow.Coupling", lambda mask: m.flow.Coupling(mask, nn.Linear(2, 4))(X / 40), eye[0]),
    *methods("flow.Coupling", "settings forward inverse", flow.couplings[0], X),
    *methods("flow.Flow", "forward log_density loss inverse", flow, X),
    ("frog_denoiser.FrogDenoiser.forward", frog_denoiser, frogs, sigma),
    ("frog_denoiser.FrogDenoiser.loss", frog_denoiser, frogs),
    ("frog_denoiser.WienerFilter.forward", frog_denoiser.gaussian, frogs, sigma),
    ("frog_denoiser.WienerFilter.whitened", frog_denoiser.gaussian, frogs, sigma),
    ("frog_denoiser.WienerFilter.scale", frog_denoiser.gaussian, frogs, frogs),
    ("frog_denoiser.WienerFilter.signal_fraction", frog_denoiser.gaussian, sigma),
    ("frog_denoiser.WienerFilter.error", frog_denoiser.gaussian, sigma),
    *methods("frog_flow.FrogFlow", "whitened log_density", frog_flow, frogs),
    ("frog_vae.Centre.forward", m.frog_vae.Centre(), X),
    ("frog_vae.LogMagnitude.forward", m.frog_vae.LogMagnitude(), X),
    ("frog_vae.ZeroMeanNormal.forward", lambda s: m.frog_vae.ZeroMeanNormal()(s).stddev, Z),
    ("frog_vae.DCTVAE.log_density", m.frog_vae.DCTVAE(dct, m.frog_vae.ripple_network()), frogs),
    *methods("frogs", "pictures mirrored with_mirrors", frogs),
    ("gan.discriminator_loss", Z, Z),
    ("gan.generator_loss", Z),
    ("gan.GAN.turn", gan_step, X),
    ("gan.play", lambda X: m.gan.play(gan, X, 1, (0.1, 0.1))[1].sample(2, 0), X),
    ("gaussian.Gaussian", lambda *a: type(gaussian)(*a).sample(2, 0), ones, eye),
    ("gaussian.Gaussian.fit", X),
    ("gaussian.Gaussian.log_density", gaussian, X),
    ("images.draw_image", partial(drawn, m.images.draw_image), photos[0, 0, :3]),
    ("judge.features", m.judge.network().eval(), m.frogs.pictures(frogs)),
    ("kernel_density.KernelDensity", lambda X: type(kde)(X, 1).sample(2, 0), X),
    ("kernel_density.KernelDensity.log_density", kde, apart),
    ("kernels.KernelRidge.fit", X, t, kernel, 0.1),
    ("kernels.KernelRidge.predict", m.kernels.KernelRidge.fit(X, t, kernel, 0.1), X),
    ("kernels.local_average", X, X, t, 9.0),
    ("kernels.squared_distances", X, apart),
    ("kmeans.kmeans", X, centres),
    ("kmeans.nearest", X, centres),
    ("kmeans.spread_out", lambda X: m.kmeans.spread_out(X, 12, 0).sum(0), X),
    ("language.generate", gpt, codes[:3], 2),
    ("language.surprises", gpt, codes[:9], 4),
    ("language.tempered", X, 2.0),
    ("logistic.log_loss", t, y),
    ("logistic.Risk", lambda *data: type(risk)(*data).loss(theta), X, y),
    *methods("logistic.Risk", "loss gradient hessian", risk, theta),
    ("logistic.LogisticRegression", lambda w: type(logistic)(w, 0.5).score(X / 7), ones),
    ("logistic.LogisticRegression.fit", X, y, 0.0, 0.001, 3),
    *methods("logistic.LogisticRegression", "score probability predict", logistic, X),
    *methods("metrics", "accuracy confusion calibration", y, t > 4),
    *methods("metrics", "auc sweep", y, t),
    ("metropolis.metropolis", partial(m.metropolis.metropolis, lambda x: -x @ x), ones, 1.0, 3, 0),
    ("mixture.Mixture", lambda *a: type(mixture)(*a).sample(2, 0), ones[:1], eye[:1], eye[None]),
    *methods("mixture.Mixture", "log_joint log_density", mixture, X),
    ("mixture.e_step", mixture, X),
    ("mixture.m_step", X, R, 0.1),
    ("mixture.em", X, 1, 1, 0, 0.1),
    ("neighbours.nearest", X, X[3], 3),
    *methods("neighbours", "vote average", X, y, apart, 3),
    ("networks.classification_loss", m.networks.mlp(2, 2), X, y),
    ("next_character.next_character_loss", gpt, codes[None, :9]),
    ("next_character.teach", teach, codes),
    ("pca.PCA.fit", X),
    ("pca.PCA.encode", pca, X, 1),
    ("pca.PCA.decode", pca, Z),
    ("perceptron.signed_rows", X, y),
    *methods("perceptron", "train widest", V),
    ("perceptron.margin", V, V[0]),
    ("perceptron.Perceptron", lambda w: type(perceptron)(w, 0.5).score(X / 7), ones),
    ("perceptron.Perceptron.fit", eye, y[:2]),
    *methods("perceptron.Perceptron", "score predict", perceptron, X),
    ("pooling.reweighted", type(student)(torch.ones(3), torch.eye(3), 4), whole(9, 3), 1.0),
    ("quilt.cut", frogs),
    ("quilt.join", m.quilt.cut(frogs)),
    ("quilt.Quilt.fit", many_frogs[:20], 1),
    ("quilt.Quilt.log_density", m.quilt.Quilt(patches), frogs),
    ("recurrent.Recurrent.forward", m.recurrent.Recurrent(5, 2, 2), codes[None]),
    ("regions.draw_classes", partial(drawn, m.regions.draw_classes), X, y),
    ("regression.least_squares", X, t),
    *methods("regression", "ridge lasso", X, t, 0.1),
    ("regression.ridge_path", X, t, [0.1]),
    ("regression.rmse", t, y),
    ("regression.soft_threshold", t, 1.5),
    ("regression.Linear", lambda w: m.regression.Linear(w, 0.5).predict(X / 7), ones),
    ("regression.Linear.predict", m.regression.ridge(X, t, 0.1), X),
    ("regressor.LibraryRegressor.fit", lambda *data: regressor.fit(*data).w, X, y),
    ("regressor.LibraryRegressor.predict_proba", regressor, X),
    ("dct.DCTGaussian.fit", lambda X: m.dct.DCTGaussian.fit(X).mean, many_frogs[:8]),
    *methods("dct.DCTGaussian", "amounts pixels log_density", dct, frogs),
    ("scaling.Scaler.transform", scaler, X),
    ("scaling.standardize", X, apart),
    ("scores.highest_score", X, centres, ones),
    ("scores.nearest_mean", X, y),
    ("shrinkage.shrink", 5 * eye, 3, eye, 1.0),
    ("shrinkage.stationary", whole(12, 12)),
    ("softmax.log_softmax", X),
    ("softmax.SoftmaxRisk", lambda *data: type(softmax_risk)(*data, 2).loss(softmax.theta), X, y),
    *methods("softmax.SoftmaxRisk", "loss gradient", softmax_risk, softmax.theta),
    ("softmax.SoftmaxRegression", lambda theta: type(softmax)(theta).score(X / 7), softmax.theta),
    ("softmax.SoftmaxRegression.fit", apart, y, 2, 0.0, 0.001, 2),
    *methods("softmax.SoftmaxRegression", "score probability predict", softmax, X),
    ("splits.cross_validate", partial(m.splits.cross_validate, evaluate), X, y, 3, 0),
    ("splits.take", X, np.array([3, 0])),
    ("stochastic.adam", partial(m.stochastic.adam, gradient), softmax.theta, rows, 0.1),
    ("stochastic.sgd", partial(m.stochastic.sgd, gradient), softmax.theta, rows, 0.1),
    ("student.StudentT", lambda *a: type(student)(*a, 4).sample(2, 0), ones, eye),
    *methods("student.StudentT", "surprise log_density expected_precision", student, X),
    ("text.unit_rows", lambda X: m.text.unit_rows(X).toarray(), X),
    ("toy_densities.ring_log_density", X),
    ("training.train", train, X, y),
    ("transformer.Block.forward", gpt.blocks[0], sequence),
    ("transformer.GPT.forward", gpt, codes[None]),
    ("trees.Tree.fit", lambda *data: type(tree).fit(*data).predict(X), X, t),
    ("trees.Forest.fit", lambda *data: type(forest).fit(*data, 2, 1, 1, 0).predict(X), X, t),
    ("trees.Boosting.fit", lambda *data: type(boosting).fit(*data, 2, 1, 0.1, 1).predict(X), X, y),
    *[(f"trees.{type(model).__name__}.predict", model, X) for model in (tree, forest, boosting)],
    ("unet.Block.forward", m.unet.Block(3), pictures, whole(2, 64)),
    ("unet.UNet.forward", m.unet.UNet(3, (2, 2, 2)), m.frogs.pictures(frogs), sigma),
    ("unet.upsample", pictures),
    *methods("vae.VAE", "encode terms loss log_density", vae, whole(12, 2, high=3)),
    ("vae.Coins.forward", lambda scores: m.vae.Coins()(scores).mean, Z),
    ("vae.Static.forward", lambda means: m.vae.Static(1)(means).log_prob(Z / 7), Z),
    ("windowed.Windowed.forward", m.windowed.Windowed(5), codes[None]),
    ("word_vectors.embed", lambda C: m.word_vectors.embed(C, 2).abs(), whole(4, 4, low=1)),
    ("word_vectors.WordVectors", lambda V: words(list("abc"), V).nearest("a"), V[:3]),
    ("yardsticks.distance_ratio", X, apart, X[:6] + 1),
    ("yardsticks.frechet_distance", X, apart),
]  # fmt: skip

# These convert their arguments like the rest, but take too long to run in every form.
TRAIN_A_NETWORK = {
    "convnet.trained", "convnet.weights", "frog_denoiser.fit", "frog_flow.fit",
    "frog_vae.fit_pixels", "frog_vae.fit_dct", "judge.train", "next_character.trained_model",
    "recurrent.trained", "transformer.trained", "windowed.trained", "yardsticks.score_samples",
}  # fmt: skip
# Only the library makes these.
RESULTS = {
    "income.Part", "kernels.KernelRidge", "pca.PCA", "perceptron.Run", "dct.DCTGaussian",
    "yardsticks.Model.log_density",
}  # fmt: skip

# Where a dtype has a meaning, or the lecture teaches it, another is refused and not guessed at.
REFUSALS = {
    "convnet": "uint8",
    "convolution": "floating-point|filters take",
    "density.dequantize": "uint8",
    "descent": "vector of floats",
    "factors.FactorModel.fill": "booleans",
    "judge.features": "values from 0 to 1",
}


def numbers(value):
    """All that a result holds, as a flat list."""
    if isinstance(value, str):
        return [hash(value) % 1000]
    if isinstance(value, Tensor):
        return value.flatten().tolist()
    if isinstance(value, np.ndarray | pd.DataFrame | pd.Series):
        return np.asarray(value, float).ravel().tolist()
    if dataclasses.is_dataclass(value):
        value = [v for v in vars(value).values() if not callable(v)]
    if isinstance(value, list | tuple) or inspect.isgenerator(value):
        return [number for part in value for number in numbers(part)]
    return [np.nan if value is None else value]


def run(function, args):
    torch.manual_seed(0)
    return numbers(function(*args))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_any_form_of_data_gives_the_same_result(case):
    name, *args = case
    stand_in = inspect.isfunction(args[0]) or isinstance(args[0], partial)
    function = args.pop(0) if stand_in else attrgetter(name)(mlcourse)
    expected = run(function, args)
    data = [i for i, arg in enumerate(args) if isinstance(arg, Tensor)]
    choices = {(i,) for i in data} | {tuple(data)}  # each argument alone, and all together
    refusal = next((text for start, text in REFUSALS.items() if name.startswith(start)), None)
    for (form, convert), chosen in product(FORMS.items(), choices):
        if name == "images.draw_image" and ("float" in form or "mixed" in form):
            continue  # floats are on a scale from 0 to 1
        if form == "mixed columns" and max(args[i].shape[-1] for i in chosen) > 100:
            continue  # pandas is slow with so many columns
        given = [convert(arg) if i in chosen else arg for i, arg in enumerate(args)]
        try:
            result = run(function, given)
        except ValueError as error:
            if not (refusal and any(text in str(error) for text in refusal.split("|"))):
                raise
            assert form not in ("array", "reversed strides", "pandas"), error
        else:
            np.testing.assert_allclose(result, expected, 2e-3, 1e-4, err_msg=f"{form} at {chosen}")


def test_every_function_that_takes_a_tensor_converts_it_and_has_a_case():
    takers = {}
    for module in MODULES:
        for owner, name, member in public_functions(f"mlcourse.{module}"):
            function = getattr(member, "__func__", member)
            if any(p.annotation is Tensor for p in inspect.signature(function).parameters.values()):
                parts = [module, owner.__name__, name] if inspect.isclass(owner) else [module, name]
                takers[".".join(parts).removesuffix(".__init__")] = function
    assert takers.keys() - {case[0] for case in CASES} == TRAIN_A_NETWORK | RESULTS
    assert all(hasattr(takers[name], "__wrapped__") for name in TRAIN_A_NETWORK)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (pd.DataFrame({"mass": [1, 2], "island": ["Dream", "Biscoe"]}), "X must hold numbers"),
        (pd.DataFrame({"mass": pd.array([1, None]), "year": [1.5, 2]}), "missing|NaN"),
        ([[1, None], [2, 3]], "NaN"),
        ([[1, 2], [3]], "X must hold numbers"),
        (np.eye(2) * 1j, "complex"),
        (np.zeros((2, 2), "datetime64[D]"), "datetime"),
        (csr_array(np.eye(2)), r"X\.toarray\(\)"),
        ([1, 2], "shape"),
        (None, "shape"),
    ],
)
def test_what_is_not_a_table_of_numbers_is_refused_by_name(bad, message):
    for fit in (
        m.gaussian.Gaussian.fit,
        partial(m.regression.ridge, y=[0, 1], penalty=1),
        partial(m.perceptron.Perceptron.fit, y=[0, 1]),
        partial(m.trees.Tree.fit, y=[0, 1]),
    ):
        with pytest.raises(ValueError, match=message):
            fit(bad)


def test_fractions_are_not_rounded_into_labels():
    with pytest.raises(ValueError, match=r"y must hold whole numbers, not 0\.5"):
        m.networks.classification_loss(nn.Linear(2, 2), eye, [0.5, 1])


def test_token_ids_stay_integers_for_a_model_with_an_embedding():
    model = nn.Embedding(5, 2)
    loss = m.networks.classification_loss(model, codes[:12].numpy(), y)
    assert loss == nn.functional.cross_entropy(model(codes[:12]), y)


def test_large_integers_lose_no_digits():
    seconds = 1_700_000_000 + np.arange(5)[:, None]
    assert m.gaussian.Gaussian.fit(seconds).covariance.item() == pytest.approx(2)
    assert m.regression.least_squares(seconds, [0, 2, 4, 6, 8]).w.item() == pytest.approx(2)


def test_gradients_pass_through_a_change_of_dtype():
    point = theta.double().requires_grad_()
    risk.loss(point).backward()
    torch.testing.assert_close(point.grad.float(), risk.gradient(theta))


def test_a_wrong_call_gets_pythons_own_message():
    with pytest.raises(TypeError, match=r"ridge\(\) missing 1 required .* 'y'"):
        m.regression.ridge(X, penalty=1)
    with pytest.raises(TypeError, match="multiple values for argument 'X'"):
        m.regression.ridge(X, X=X)
