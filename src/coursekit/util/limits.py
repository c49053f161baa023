"""How large a hand-in may be. docs/posts.md and docs/grading.md state these figures."""

from coursekit.util.errors import CourseError

MB = 1_000_000
FILE = 100 * MB  # a notebook, a picture or a bibliography
TEXT = 5 * MB  # a post's prose and code, without its outputs and pictures
POST = 200 * MB  # all that is stored for one post
UNPACKED = 1000 * MB  # a zip, with the zips in it
FILES = 20_000  # in a zip or a folder
ZIP_DEPTH = 3
PIXELS = 80_000_000
PANDOC_SECONDS = 60


def require_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise CourseError(
            f"{what} is too large: the limit is {limit // MB:,} MB. "
            "Leave out data, and clear the largest outputs."
        )


def require_count(count: int, what: str) -> None:
    if count > FILES:
        raise CourseError(
            f"{what} has too many files: the limit is {FILES:,}. Leave out data and environments."
        )
