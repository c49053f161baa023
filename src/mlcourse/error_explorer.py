"""False positive and false negative rates by group, as charts (assignment 4).

`groups` is a data frame with a column for each way of grouping the cases. Its rows are
paired with `y` and `y_hat` by position. `explore_errors` is for a page of the site and
`error_widget` for a notebook, and they draw the same charts.
"""

from typing import Any

import numpy as np
import pandas as pd

from mlcourse._drawing import display_picture
from mlcourse._internal.layout import Data, lay_out
from mlcourse._internal.site import FIGURE
from mlcourse.explore import Menu, figure_data
from mlcourse.fairness import audit, in_words
from mlcourse.sketch import Panel, line, points, rule

ERRORS = {"False positive rate": "FPR", "False negative rate": "FNR"}


def error_rates(y: Any, y_hat: Any, groups: pd.DataFrame) -> pd.DataFrame:
    """Events, cases, rate, low and high, for each (column, error, group)."""
    if not isinstance(groups, pd.DataFrame) or groups.columns.empty:
        raise ValueError('groups must be a data frame, such as people[["race", "sex"]]')
    tables = {}
    for column, values in groups.items():
        report = audit(y, y_hat, values)
        for error, measure in ERRORS.items():
            table = report.loc[measure]
            tables[column, error] = table.set_axis(table.index.astype(str))
    return pd.concat(tables, names=["column", "error", "group"])


def error_table(y: Any, y_hat: Any, groups: pd.DataFrame) -> pd.DataFrame:
    """Everything that the charts show, in words, with a row for each group."""
    words = in_words(error_rates(y, y_hat, groups))
    table = pd.DataFrame({error: words.xs(error, level="error") for error in ERRORS})
    return table.rename_axis([None, None])


def chart(rates: pd.DataFrame, column: str, error: str) -> list[Data]:
    """A row for each group, highest rate first, labelled with its counts."""
    table = rates.xs(column).xs(error)
    table = table.sort_values("rate", ascending=False, kind="stable")  # NaN goes last
    rows = np.arange(len(table))
    events, cases = table["events"].sum(), table["cases"].sum()
    overall = events / cases if cases else np.nan
    ends = np.column_stack([table["low"], table["high"], np.full(len(rows), np.nan)])
    colour = list(ERRORS).index(error)
    in_all = f"{overall:.1%} in all, {events:,} of {cases:,}" if cases else "no cases"
    panel = Panel(
        rule(x=100 * overall, label="everyone"),
        line(100 * ends.ravel(), rows.repeat(3), "95% interval", colour),
        points(100 * table["rate"], rows, "rate", colour, size=8),
        title=f"{error} by {column}: {in_all}",
        xlabel="rate (%)",
        xlim=(-2, 102),
        ylim=(len(rows) - 0.4, -0.6),
    )
    [[drawn]] = lay_out([[panel]])
    # A Panel can put names only along the bottom, where these are too long to read.
    labels = [
        f"{row.Index}: "
        + (f"{row.events:,}/{row.cases:,}" if row.cases else "no cases")
        for row in table.itertuples()
    ]
    drawn["y"]["ticks"] = list(map(list, enumerate(labels)))
    drawn["y"]["names"] = [len(labels), max(map(len, labels))]
    return [drawn]


def explore_errors(y: Any, y_hat: Any, groups: pd.DataFrame) -> None:
    """Show every chart on a page, behind two menus. Elsewhere it shows the first."""
    rates = error_rates(y, y_hat, groups)
    frames = [chart(rates, column, error) for column in groups for error in ERRORS]
    menus = Menu("Group by", list(groups)), Menu("Error", list(ERRORS))
    display_picture(frames[0], also={FIGURE: figure_data(frames, menus)})


def error_widget(y: Any, y_hat: Any, groups: pd.DataFrame) -> Any:
    """The same menus and charts, for a running notebook."""
    from ipywidgets import Dropdown, interactive

    rates = error_rates(y, y_hat, groups)

    def show(column: str, error: str) -> None:
        display_picture(chart(rates, column, error))
        print(in_words(rates.xs(column).xs(error)).to_string(header=False))

    return interactive(
        show,
        column=Dropdown(options=list(groups), description="Group by"),
        error=Dropdown(options=list(ERRORS), description="Error"),
    )
