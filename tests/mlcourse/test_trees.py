import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.ensemble import GradientBoostingClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mlcourse._internal.questions import MAX_THRESHOLDS, Questions
from mlcourse.trees import Boosting, Forest, Tree


def examples(seed, n=600):
    """Continuous, whole, one-hot and constant columns."""
    rng = np.random.default_rng(seed)
    X = np.column_stack(
        [rng.normal(size=(n, 2)).round(1), rng.integers(9, size=n), rng.random(n) < 0.2, np.ones(n)]
    )
    signal = X[:, 0] * X[:, 1] + 2 * X[:, 3] - X[:, 2] / 8
    return X, signal + rng.normal(size=n)


@pytest.mark.parametrize("seed", range(3))
def test_tallies_match_asking_each_question(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([examples(seed)[0], rng.normal(size=600)])
    questions, rows, values = Questions(X), rng.integers(600, size=80), rng.normal(size=80)
    answers = X[rows][:, questions.feature] > questions.threshold
    assert np.allclose(questions.tally(rows, values), [answers.sum(0), values @ answers])
    assert np.sum(questions.feature == 5) == MAX_THRESHOLDS


@pytest.mark.parametrize(("depth", "min_leaf"), [(1, 1), (4, 1), (30, 10)])
def test_regression_tree_matches_scikit_learn(depth, min_leaf):
    X, y = examples(depth)
    theirs = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=min_leaf).fit(X, y)
    ours = Tree.fit(X, y, depth, min_leaf)
    assert np.allclose(ours.predict(X), theirs.predict(X))
    assert ours.root.leaves == theirs.get_n_leaves()


def test_squared_error_on_labels_is_gini_and_a_deep_tree_holds_the_shallow_ones():
    X, y = examples(0)
    theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y > 0)
    assert np.allclose(Tree.fit(X, y > 0).predict(X, depth=3), theirs.predict_proba(X)[:, 1])


def test_a_split_with_no_gain_is_taken_so_that_xor_is_learned():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert Tree.fit(X, y).predict(X).tolist() == y


def test_identical_and_barely_different_rows():
    assert Tree.fit([[3], [3]], [0, 1]).predict([[7]]).tolist() == [0.5]
    X = [[np.nextafter(1, 0)], [1.0]]
    assert Tree.fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_boosting_matches_scikit_learn_in_every_round(seed):
    X, y = examples(seed)
    theirs = GradientBoostingClassifier(
        n_estimators=15, max_depth=2, learning_rate=0.3, min_samples_leaf=10, random_state=0
    ).fit(X, y > 0)
    ours = Boosting.fit(X, y > 0, rounds=15, depth=2, step_size=0.3, min_leaf=10)
    assert np.allclose(ours.scores(X), np.squeeze(list(theirs.staged_decision_function(X))))
    assert np.allclose(ours.predict(X), theirs.predict_proba(X)[:, 1])


def test_forest_is_seeded_and_as_good_as_scikit_learns():
    (X, y), (X_new, y_new) = examples(0), examples(1)
    ours = Forest.fit(X, y, trees=30, features=2, min_leaf=3, seed=0)
    theirs = RandomForestRegressor(30, max_features=3, min_samples_leaf=3, random_state=0)
    errors = [
        np.mean((model.predict(X_new) - y_new) ** 2)
        for model in (ours, theirs.fit(X, y), Tree.fit(X, y, min_leaf=3))
    ]
    assert errors[0] == pytest.approx(errors[1], rel=0.05)
    assert errors[0] < 0.85 * errors[2]
    again = Forest.fit(X, y, trees=2, features=2, min_leaf=3, seed=0)
    assert np.array_equal(again.each(X), ours.each(X)[:2])


def test_a_forest_draws_among_the_features_that_vary():
    X, y = examples(0)
    forest = Forest.fit(X, y, trees=40, features=1, min_leaf=50, seed=0)
    assert {root.feature for root in forest.roots} == {0, 1, 2, 3}
    assert min(root.leaves for root in forest.roots) > 1


@pytest.mark.parametrize("kind", [torch.tensor, pd.DataFrame])
def test_kinds_of_input_agree(kind):
    X, y = examples(0)
    ours = Tree.fit(kind(X), torch.tensor(y), depth=3).predict(kind(X))
    assert np.array_equal(ours, Tree.fit(X, y, depth=3).predict(X))


@pytest.mark.filterwarnings("error")
def test_boosting_stays_finite_on_separable_data_and_reports_divergence():
    X, y = np.arange(10)[:, None], np.arange(10) > 4
    fitted = Boosting.fit(X, y, rounds=200, depth=1, step_size=5, min_leaf=1)
    assert np.allclose(fitted.predict(X), y)
    X, y = examples(0)
    with pytest.raises(ValueError, match="diverged"):
        Boosting.fit(X, y > 0, rounds=20, depth=2, step_size=10, min_leaf=10)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Tree.fit([[0], [np.nan]], [0, 1]), "NaN"),
        (lambda: Tree.fit([[0], [1]], [[0], [1]]), "shape"),
        (lambda: Tree.fit([[0], [1]], [0, 1], depth=2.5), "depth"),
        (lambda: Tree.fit([[0], [1]], [0, 1]).predict([[0, 1]]), "shape"),
        (lambda: Forest.fit([[0], [1]], [0, 1], 0, 1, 1, seed=0), "trees"),
        (lambda: Boosting.fit([[0], [1]], [-1, 1], 1, 1, 0.1, 1), "labels 0 and 1"),
        (lambda: Boosting.fit([[0], [1]], [1, 1], 1, 1, 0.1, 1), "both labels"),
        (lambda: Boosting.fit([[0], [1]], [0, 1], 1, 1, -0.1, 1), "step_size"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
