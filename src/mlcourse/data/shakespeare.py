"""Tiny Shakespeare: 40,000 lines from the plays.

Used in lectures 20 and 21.
"""

from mlcourse.data.fetch import Download

SOURCE = Download(
    url="https://raw.githubusercontent.com/karpathy/char-rnn/master/data/tinyshakespeare/input.txt",
    folder="tinyshakespeare",
    sha256={
        "input.txt": "86c4e6aa9db7c042ec79f339dcb96d42b0075e16b8fc2e86bf0ca57e2dc565ed"
    },
)


def load() -> str:
    """The whole text, as one string."""
    return SOURCE.read("input.txt").decode("utf-8")
