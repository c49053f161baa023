"""Bike sharing: rentals in Washington, DC, in 2011 and 2012, with the weather.

Used in lectures 9 and 10.
"""

from io import BytesIO

import pandas as pd

from mlcourse.data.fetch import Download

SOURCE = Download(
    url="https://archive.ics.uci.edu/static/public/275/bike+sharing+dataset.zip",
    folder="bike-sharing",
    sha256={
        "hour.csv": "e03de4ee4ef4dc376ac6e04bf829673c6269e8eba5c60fa121640fa2f829504f",
        "day.csv": "a6bcf826782d3c0fbfdcbeead17cd0884185a0dafe8ff10cd48a874ee7ba18be",
    },
)
# The archive's read-me calls season 1 spring, but it runs from 21 December to 20 March.
SEASONS = {1: "winter", 2: "spring", 3: "summer", 4: "autumn"}
WEATHER = {1: "clear", 2: "mist", 3: "light rain or snow", 4: "heavy rain or snow"}


def load(per: str = "hour") -> pd.DataFrame:
    """One row per hour, or with `per="day"` one row per day, in order of time.

    The target is `rentals`, which is `casual` plus `registered`. Monday is weekday 0.
    """
    if per not in ("hour", "day"):
        raise ValueError(f"per must be 'hour' or 'day', not {per!r}")
    raw = pd.read_csv(BytesIO(SOURCE.read(f"{per}.csv")), parse_dates=["dteday"])
    date = raw["dteday"]
    return pd.DataFrame(
        {
            "date": date,
            "year": 2011 + raw["yr"],
            "month": raw["mnth"],
            **({"hour": raw["hr"]} if per == "hour" else {}),
            "weekday": date.dt.weekday.astype("int64"),
            "season": raw["season"].map(SEASONS),
            "holiday": raw["holiday"],
            "working_day": raw["workingday"],
            "weather": raw["weathersit"].map(WEATHER),
            # UCI's page gives these ranges. The read-me's "divided by 41" and "by 50"
            # would mean that Washington never froze in two years.
            "temperature_c": -8 + 47 * raw["temp"],
            "feels_like_c": -16 + 66 * raw["atemp"],
            "humidity_pct": 100 * raw["hum"],
            "wind_kmh": 67 * raw["windspeed"],
            "casual": raw["casual"],
            "registered": raw["registered"],
            "rentals": raw["cnt"],
        }
    )
