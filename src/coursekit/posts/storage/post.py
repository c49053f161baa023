"""The stored format of a post, and the validation of a folder that claims to hold one."""

import datetime
import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from coursekit.posts.sanitizing import pictures
from coursekit.posts.sanitizing.charts import clean_chart
from coursekit.posts.sanitizing.html import Element, difference, parse, sanitize
from coursekit.posts.sanitizing.privacy import one_line
from coursekit.project.post_folders import BODY, DETAILS, IGNORED, SLUG, candidates
from coursekit.project.site import Site
from coursekit.util import limits
from coursekit.util.errors import CourseError
from coursekit.util.files import is_plain_file
from coursekit.util.text import read_text

LONGEST = 500
PICTURE = r"[0-9a-f]{16}\.(?:png|jpg|gif|webp|svg)"
FILE = re.compile(rf"{PICTURE}|[0-9a-f]{{16}}\.json")
IMPORT = "Move it out of posts/, and import it with `course post add`."

Line = Annotated[str, Field(max_length=LONGEST), AfterValidator(one_line)]


class Details(BaseModel):
    """`post.json`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format: Literal[1]
    title: Annotated[Line, Field(min_length=1)]
    authors: Annotated[list[Line], Field(max_length=50)]
    date: datetime.date
    categories: Annotated[list[Line], Field(max_length=50)]
    description: Line
    image: Annotated[str, Field(pattern=f"^{PICTURE}$")] | None
    content: Line  # a digest of the hand-in's contents, to recognize a repeat
    origin: Line  # a digest of its file's name, to recognize a revision


@dataclass(frozen=True)
class Post:
    details: Details
    body: str
    files: dict[str, bytes]  # pictures and charts

    def texts(self) -> list[str]:
        """All the text that the post publishes, even in attributes, drawings and charts."""
        body, details = parse(self.body), self.details
        texts = [details.title, details.description, *details.authors, *details.categories]
        texts += [body.text_content(), " ".join(body.xpath("//@*"))]
        return texts + [
            data.decode(errors="replace")
            for name, data in self.files.items()
            if name.endswith((".svg", ".json"))
        ]

    def write(self, folder: Path) -> None:
        texts = {DETAILS: f"{self.details.model_dump_json(indent=2)}\n", BODY: self.body}
        folder.mkdir(parents=True)
        for name, data in (self.files | {n: text.encode() for n, text in texts.items()}).items():
            (folder / name).write_bytes(data)


def files_used(body: Element) -> set[str]:
    named = body.xpath("//img/@src | //@data-chart | //a/@href")
    return {str(name) for name in named if FILE.fullmatch(name)}


def read_details(folder: Path) -> Details:
    path = folder / DETAILS
    if folder.is_symlink():
        raise CourseError("it is a link, and a post must be a real folder.")
    if not (folder.is_dir() and is_plain_file(path)):
        raise CourseError(f"it is not an imported post. {IMPORT}")
    limits.require_size(path.stat().st_size, limits.MB, DETAILS)
    try:
        return Details.model_validate_json(read_text(path, DETAILS))
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",) and fault["type"] != "missing":
            raise CourseError(f"{DETAILS} is not in format 1. Update this site's tools.") from None
        where = "".join(f"`{part}`: " for part in fault["loc"][:1])
        raise CourseError(f"{DETAILS}: {where}{fault['msg']}.") from None


def load(folder: Path) -> Post:
    """The post in a folder, sanitized again. Raises CourseError at the first fault."""
    try:
        return _load(folder)
    except OSError as error:
        raise CourseError(f"it cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise CourseError(f"{BODY} cannot be read: {error}.") from None


def posts_text(site: Site) -> str:
    """The text of all the imported posts."""
    texts = []
    for folder in candidates(site):
        with suppress(CourseError):
            texts.append(parse(load(folder).body).text_content())
    return "\n".join(texts)


def _load(folder: Path) -> Post:
    details = read_details(folder)
    if not SLUG.fullmatch(folder.name):
        raise CourseError("a post's folder is named with a to z, digits and hyphens. Rename it.")
    paths = {path.name: path for path in folder.iterdir() if path.name not in IGNORED}
    limits.require_count(len(paths), "it")
    for name, path in sorted(paths.items()):
        if not (is_plain_file(path) and (name in (BODY, DETAILS) or FILE.fullmatch(name))):
            raise CourseError(f"{name} is a link, or is not part of an imported post. Remove it.")
    if BODY not in paths:
        raise CourseError(f"{BODY} is missing. Import the post again.")
    limits.require_size(sum(path.stat().st_size for path in paths.values()), limits.POST, "it")
    names = paths.keys() - {BODY, DETAILS}
    html = read_text(paths[BODY], BODY)
    body = sanitize(html, names)
    if fault := difference(html, body):
        raise CourseError(f"{BODY}: {fault} is unsafe, or names a missing file. Import it again.")
    used = files_used(parse(body)) | set(filter(None, [details.image]))
    for name in sorted(used ^ names):
        raise CourseError(f"{name} is {'missing' if name in used else 'not used. Remove it'}.")
    return Post(details, body, {name: _read_valid(paths[name]) for name in sorted(names)})


def _read_valid(path: Path) -> bytes:
    data = path.read_bytes()
    try:
        if path.suffix != ".json":
            valid = pictures.is_valid(data, path.suffix[1:])
        else:
            valid = clean_chart(chart := json.loads(data)) == chart
    except (ValueError, RecursionError):
        valid = False
    if not valid:
        raise CourseError(
            f"{path.name} is damaged, or holds something that a picture or a chart may not."
        )
    return data
