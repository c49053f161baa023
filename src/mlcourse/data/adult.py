"""Adult: work and income of 48,842 people in a 1994 US Census Bureau survey.

Used in lectures 7 and 8, and in appendix B.
"""

import csv
from io import BytesIO, StringIO
from pathlib import Path

import pandas as pd

from mlcourse.data.fetch import Download

ADDRESS = "https://archive.ics.uci.edu/ml/machine-learning-databases/adult/"
SHA256 = {
    "adult.data": "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
    "adult.test": "a2a9044bc167a35b2361efbabec64e89d69ce82d9790d2980119aac5fd7e9c05",
}
COLUMNS = [
    "age", "workclass", "fnlwgt", "education", "education_num", "marital_status",
    "occupation", "relationship", "race", "sex", "capital_gain", "capital_loss",
    "hours_per_week", "native_country", "income",
]  # fmt: skip
NUMERIC = ["age", "education_num", "capital_gain", "capital_loss", "hours_per_week"]


def load(path: str | Path | None = None) -> pd.DataFrame:
    """One row per person. `high_income` is 1 above $50,000, and "?" means unknown.

    By default this is UCI's training file and then its test file, and `income` is
    "<=50K" or ">50K". Given the `path` of your own copy of the Adult reconstruction,
    `income` is in dollars and there is no `fnlwgt`. Either way `income` leaks the
    target, so do not use it as a feature.
    """
    if path is None:
        table = pd.concat([_read_uci(name) for name in SHA256], ignore_index=True)
        high = table["income"] == ">50K"
    else:
        table = _read_reconstruction(Path(path).expanduser())
        high = table["income"] > 50_000
    return table.assign(high_income=high.astype("int64"))


def _read_uci(name: str) -> pd.DataFrame:
    content = Download(ADDRESS + name, "adult", {name: SHA256[name]}).read(name)
    # In the test file, the first line starts with "|" and labels end in a full stop.
    table = pd.read_csv(
        BytesIO(content), names=COLUMNS, skipinitialspace=True, comment="|"
    )
    return table.assign(income=table["income"].str.rstrip("."))


def _read_reconstruction(path: Path) -> pd.DataFrame:
    table = _read_cells(path, [column for column in COLUMNS if column != "fnlwgt"])
    for column, cells in table.items():
        if column in [*NUMERIC, "income"]:
            numbers = pd.to_numeric(cells, errors="coerce")
            # 49.000 could mean 49 or 49,000.
            ambiguous = cells.str.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}")
            whole = (numbers % 1 == 0) & (numbers.abs() < 2**53) & ~ambiguous
            if not whole.all():
                line = whole.idxmin()
                raise ValueError(
                    f"{path}, line {line}: {column} is {cells[line]!r}, but the Adult "
                    "reconstruction has a whole number there, in plain digits. "
                    "Correct the file, or call adult.load() with no path for UCI Adult."
                )
            table[column] = numbers.astype("int64")
        else:
            # "male" and "Male" are one category, under the commoner spelling.
            cells = cells.replace(["", "NA", "N/A", "NaN", "nan", "NULL"], "?")
            spelling = {
                level.lower(): level for level in cells.value_counts().index[::-1]
            }
            table[column] = cells.str.lower().map(spelling)
    return table.reset_index(drop=True)


def _read_cells(path: Path, columns: list[str]) -> pd.DataFrame:
    """The named columns of a CSV file as text, indexed by line number."""
    advice = "Save it as comma-separated UTF-8 text, with the column names first."
    try:
        text = path.read_text(encoding="utf-8-sig")
        # Spreadsheets in many countries save with semicolons.
        delimiter = max(",;\t", key=text.count)
        reader = csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True)
        lines = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise ValueError(f"{path} cannot be read ({error}). {advice}") from None
    rows = {line: row for line, row in lines if any(row)}
    if len(rows) < 2:
        raise ValueError(f"{path} has no rows of data. {advice}")

    first = min(rows)
    header = [
        "_".join(name.lower().replace("-", " ").split()) for name in rows.pop(first)
    ]
    if "sex" not in header:  # the makers' file calls it gender
        header = ["sex" if name == "gender" else name for name in header]
    if wrong := [column for column in columns if header.count(column) != 1]:
        raise ValueError(
            f"{path}, line {first}: these columns are missing or repeated: "
            f"{', '.join(wrong)}. The line has {header}. {advice}"
        )
    for line, row in rows.items():
        if len(row) != len(header):
            raise ValueError(
                f"{path}, line {line}: {len(row)} values for {len(header)} columns. "
                "Correct or remove that line."
            )
    return pd.DataFrame(rows.values(), index=list(rows), columns=header)[columns].copy()
