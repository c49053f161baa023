"""The SMS Spam Collection: 5,574 text messages, of which 747 are spam.

Used in lecture 12.
"""

import csv
from io import BytesIO

import pandas as pd

from mlcourse.data.fetch import Download

FILE = "SMSSpamCollection"
SOURCE = Download(
    url="https://archive.ics.uci.edu/static/public/228/sms+spam+collection.zip",
    folder="sms-spam",
    sha256={FILE: "7d039a24a6083ed9ef0f806ebad56bbb976e3aeb8de05669173bfdc4996c239d"},
)


def load() -> pd.DataFrame:
    """One row per message: its `text`, and `spam` as 0 or 1."""
    table = pd.read_csv(
        BytesIO(SOURCE.read(FILE)),
        sep="\t",
        names=["label", "text"],
        quoting=csv.QUOTE_NONE,  # some quotation marks are never closed
        na_filter=False,
    )
    return pd.DataFrame(
        {"text": table["text"], "spam": (table["label"] == "spam").astype("int64")}
    )
