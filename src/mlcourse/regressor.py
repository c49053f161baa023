"""The student's logistic regression or, failing that, the library's (assignment 4)."""

import importlib
import sys
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mlcourse._internal.arrays import as_numbers
from mlcourse.logistic import LogisticRegression

MODULE = "logistic_regression"


class LibraryRegressor:
    """Lecture 7's model, behind the interface that assignment 3 asks for."""

    def __init__(
        self, step_size: float = 0.5, penalty: float = 0.0, max_steps: int = 2000
    ) -> None:
        self.step_size, self.penalty, self.max_steps = step_size, penalty, max_steps

    def fit(self, X: Any, y: Any) -> "LibraryRegressor":
        settings = self.penalty, self.step_size, self.max_steps
        self.model = LogisticRegression.fit(_tensor(X, "X"), _tensor(y, "y"), *settings)
        self.w, self.b, self.steps = self.model.w, self.model.b, self.max_steps
        return self

    def predict_proba(self, X: Any) -> Tensor:
        return self.model.probability(_tensor(X, "X"))

    def predict(self, X: Any) -> Tensor:
        return self.model.predict(_tensor(X, "X"))


def find_regressor() -> Any:
    """The class in logistic_regression.py if it works. Says which it gives."""
    sys.modules.pop(MODULE, None)  # the file may have been added or edited since
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(MODULE)
        _try_out(module.LogisticRegressor)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == MODULE:
            reason = f"there is no {MODULE}.py in this folder"
        else:
            reason = f"{MODULE}.py does not work yet ({type(error).__name__}: {error})"
        print(f"Using the library's regressor, because {reason}.")
        return LibraryRegressor
    print(f"Using your own regressor, from {MODULE}.py.")
    return module.LogisticRegressor


def _try_out(Regressor: Any) -> None:
    """A small convex problem has one answer, so a finished regressor must find ours."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3)).astype(np.float32)
    y = (X[:, 0] + rng.normal(size=60) > 0.7).astype(int)
    theirs = Regressor(step_size=0.5, penalty=0.05, max_steps=300).fit(X, y)
    ours = LibraryRegressor(step_size=0.5, penalty=0.05, max_steps=300).fit(X, y)
    p = ours.predict_proba(X).numpy()
    their_p = as_numbers(theirs.predict_proba(X), "predict_proba")
    if their_p.shape != p.shape or not np.allclose(their_p, p, atol=0.01):
        raise ValueError("its probabilities are wrong on a small example")
    if not np.array_equal(as_numbers(theirs.predict(X), "predict"), their_p >= 0.5):
        raise ValueError("its predictions do not follow its probabilities")


def _tensor(values: Any, name: str) -> Tensor:
    return torch.tensor(as_numbers(values, name), dtype=torch.float32)
