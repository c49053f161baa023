import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from mlcourse import error_explorer
from mlcourse._internal.site import FIGURE
from mlcourse.error_explorer import chart, error_rates, error_table, error_widget, explore_errors

FPR, FNR = "False positive rate", "False negative rate"
Y, Y_HAT = [0, 0, 0, 0, 1, 1, 0, 0], [1, 0, 0, 0, 0, 1, 1, 1]
GROUPS = pd.DataFrame(
    {
        "job": pd.Categorical(list("aaaaaabb"), categories=list("abc")),
        "shift": [1, 2, 1, 2, 1, 2, 1, 2],
    },
    index=range(8, 0, -1),
)


def labels(panels):
    return [text for _, text in panels[0]["y"]["ticks"]]


@pytest.fixture
def drawn(monkeypatch):
    shown = []
    monkeypatch.setattr(
        error_explorer, "display_picture", lambda panels, also=None: shown.append((panels, also))
    )
    return shown


@pytest.mark.parametrize("seed", range(3))
def test_rates_agree_with_scikit_learn_and_intervals_with_scipy(seed):
    rng = np.random.default_rng(seed)
    y, y_hat = rng.integers(2, size=(2, 200))
    groups = pd.DataFrame(rng.choice(list("abc"), (200, 2)), rng.permutation(200), ["u", "v"])
    rates = error_rates(y, torch.tensor(y_hat), groups)
    assert len(rates) == 2 * 2 * 3
    for (column, error, name), row in rates.iterrows():
        inside = groups[column].to_numpy() == name
        tn, fp, fn, tp = confusion_matrix(y[inside], y_hat[inside]).ravel()
        k, n = (fp, fp + tn) if error == FPR else (fn, fn + tp)
        interval = binomtest(k, n).proportion_ci(method="wilson")
        assert list(row) == pytest.approx([k, n, k / n, *interval])


def test_a_group_with_nobody_to_count_has_no_cases_and_no_mark():
    table = error_table(Y, Y_HAT, GROUPS)
    assert list(table.loc["job"][FNR]) == ["50.0% (9.5–90.5), 1 of 2", "no cases", "no cases"]
    panels = chart(error_rates(Y, Y_HAT, GROUPS), "job", FNR)
    assert labels(panels) == ["a: 1/2", "b: no cases", "c: no cases"]
    assert panels[0]["marks"][2]["x"] == [50, None, None]


def test_each_dot_and_interval_is_on_the_row_of_its_label():
    [panel] = chart(error_rates(Y, Y_HAT, GROUPS), "job", FPR)
    assert panel["y"]["ticks"] == [[0, "b: 2/2"], [1, "a: 1/4"], [2, "c: no cases"]]
    everyone, intervals, dots = panel["marks"]
    assert (everyone["x"], dots["x"], dots["y"]) == ([50], [100, 25, None], [0, 1, 2])
    ends = 100 * np.array(binomtest(1, 4).proportion_ci(method="wilson"))
    assert intervals["x"][3:5] == pytest.approx(ends, abs=0.01)
    assert intervals["y"][3:5] == [1, 1]


def test_a_table_with_no_positives_can_be_drawn():
    explore_errors([0] * 8, Y_HAT, GROUPS)
    [panel] = chart(error_rates([0] * 8, Y_HAT, GROUPS), "job", FNR)
    assert panel["title"].endswith("no cases")


def test_the_widget_follows_its_menus_and_draws_the_charts_of_the_page(drawn, capsys):
    explore_errors(Y, Y_HAT, GROUPS)
    figure = drawn.pop()[1][FIGURE]
    assert [menu["texts"] for menu in figure["controls"]] == [["job", "shift"], [FPR, FNR]]

    def whole(value):
        if isinstance(value, dict) and "part" in value:
            return whole(figure["parts"][value["part"]])
        if isinstance(value, dict):
            return {key: whole(item) for key, item in value.items()}
        return list(map(whole, value)) if isinstance(value, list) else value

    widget = error_widget(Y, Y_HAT, GROUPS)
    column, error, _ = widget.children
    widget.update()
    error.value = FNR
    assert "no cases" in capsys.readouterr().out
    column.value = "shift"
    assert labels(drawn[-1][0]) == ["1: 1/1", "2: 0/1"]
    error.value = FPR
    frames = whole(figure["frames"])
    assert [panels for panels, _ in drawn[-4:]] == [frames[i] for i in (0, 1, 3, 2)]


@pytest.mark.parametrize(
    ("y_hat", "groups", "message"),
    [
        (np.full(8, 0.3), GROUPS, "labels 0 and 1"),
        (Y_HAT, GROUPS[:5], "8 cases, but groups has 5"),
        (Y_HAT, GROUPS["job"], "must be a data frame"),
    ],
)
def test_bad_input_is_refused_before_any_menu_is_shown(y_hat, groups, message):
    with pytest.raises(ValueError, match=message):
        error_widget(Y, y_hat, groups)
