import numpy as np
import pytest
import torch

from mlcourse._internal.validate import require_labels, require_matrix

pytestmark = pytest.mark.parametrize("array", [np.array, torch.tensor])


def test_good_input_passes(array):
    assert require_matrix(array([[1.0, 2.0]]), columns=2) is None
    for labels in ([0, 1], [0.0, 1.0], [True, False]):
        assert require_labels(array(labels), length=2) is None


@pytest.mark.parametrize(
    ("labels", "message"),
    [([-1, 1], "not -1"), ([0, 0.5], "not 0.5"), ([[0], [1]], "shape"), ([0, np.nan], "NaN")],
)
def test_bad_labels_are_named(array, labels, message):
    with pytest.raises(ValueError, match=message):
        require_labels(array(labels), length=2)


@pytest.mark.parametrize(
    ("X", "message"), [([1.0, 2.0], "shape"), ([[1.0]], r"\(n, 2\)"), ([[1.0, np.inf]], "infinite")]
)
def test_bad_matrices_are_named(array, X, message):
    with pytest.raises(ValueError, match=message):
        require_matrix(array(X), columns=2)
