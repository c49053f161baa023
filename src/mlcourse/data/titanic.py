"""Titanic: 891 of the ship's passengers, and who survived.

Used in lecture 3.
"""

from io import BytesIO

import pandas as pd

from mlcourse.data.fetch import Download

FILE = "titanic.csv"
SOURCE = Download(
    url="https://raw.githubusercontent.com/datasciencedojo/datasets/"
    "f0ccab6a7ceafdff780052166fb6fab3311398eb/titanic.csv",
    folder="titanic",
    sha256={FILE: "4a437fde05fe5264e1701a7387ac6fb75393772ba38bb2c9c566405af5af4bd7"},
)
NAMES = {
    "pclass": "ticket_class",
    "sibsp": "siblings_spouses",
    "parch": "parents_children",
}
PORTS = {"C": "Cherbourg", "Q": "Queenstown", "S": "Southampton"}


def load() -> pd.DataFrame:
    """One row per passenger, with `survived` as 0 or 1. Missing values stay missing."""
    table = pd.read_csv(BytesIO(SOURCE.read(FILE)))
    table = (
        table.drop(columns="PassengerId")
        .rename(columns=str.lower)
        .rename(columns=NAMES)
    )
    return table.assign(embarked=table["embarked"].map(PORTS))
