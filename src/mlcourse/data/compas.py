"""ProPublica's COMPAS data: risk scores of 7,214 defendants in Florida.

Used in lectures 4 and 5.
"""

from io import BytesIO

import pandas as pd

from mlcourse.data.fetch import Download

FILE = "compas-scores-two-years.csv"
SOURCE = Download(
    url="https://raw.githubusercontent.com/propublica/compas-analysis/"
    f"bafff5da3f2e45eca6c2d5055faad269defd135a/{FILE}",
    folder="compas",
    sha256={FILE: "c451db85908b2f7fef1d83203bedf6b71ecda0d5af468d82ae62178f91d0cc7d"},
)

# The file names real people. `load` returns only these columns: no name, date,
# case number, record number or description of a charge.
COLUMNS = [
    "sex", "age", "age_cat", "race",
    "juv_fel_count", "juv_misd_count", "juv_other_count", "priors_count",
    "c_charge_degree", "decile_score", "score_text", "v_decile_score", "v_score_text",
    "two_years_observed", "two_year_recid",
]  # fmt: skip


def load(*, filtered: bool = False) -> pd.DataFrame:
    """One row per defendant, under ProPublica's column names.

    `filtered=True` keeps the 6,172 rows that pass ProPublica's screening filter.
    """
    table = pd.read_csv(
        BytesIO(SOURCE.read(FILE)), keep_default_na=False, na_values=[""]
    )
    if filtered:
        table = table[
            # More than 30 days from the screening, it may be a different arrest.
            table["days_b_screening_arrest"].between(-30, 30)
            & (table["is_recid"] != -1)  # no case was found
            & (table["c_charge_degree"] != "O")  # an ordinary traffic offence
            & (table["score_text"] != "N/A")
        ]
    # Records were collected in April 2016. People screened too late for two years of
    # follow-up are in the file only if they were charged again.
    table = table.assign(
        two_years_observed=table["compas_screening_date"] <= "2014-04-01"
    )
    return table[COLUMNS].reset_index(drop=True)
