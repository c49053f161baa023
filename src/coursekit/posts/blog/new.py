"""`course new`: a student's own blog, from the files in `starter/`."""

import json
import re
import shutil
from datetime import date
from pathlib import Path

from coursekit.posts.blog import tools
from coursekit.project import installed
from coursekit.project.site import Site
from coursekit.util import markup
from coursekit.util.errors import CourseError
from coursekit.util.files import keep_only

STARTER = Path(__file__).parent / "starter"
PLACEHOLDER = re.compile(r"@(TITLE|AUTHOR|TODAY)@")


def make_blog(folder: Path, title: str, author: str) -> None:
    # A new git repository counts as empty.
    present = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or present - {".git", ".DS_Store"}:
        raise CourseError(f"{folder} exists and is not empty. Name a new folder.")
    # Quarto reads these as Markdown.
    plain = {"TITLE": title, "AUTHOR": author}
    values = {
        key: json.dumps(markup.escaped(text), ensure_ascii=False) for key, text in plain.items()
    }
    values["TODAY"] = date.today().isoformat()
    try:
        for source in (path for path in STARTER.rglob("*") if path.is_file()):
            target = folder / source.relative_to(STARTER).as_posix().replace("dot-", ".")
            target.parent.mkdir(parents=True, exist_ok=True)
            text = PLACEHOLDER.sub(lambda found: values[found[1]], source.read_text("utf-8"))
            target.write_bytes(text.encode())
        shutil.copyfile(installed.project_file("environment.yml"), folder / "environment.yml")
        tools.refresh(Site(folder.resolve()))
    except OSError as error:
        # Leave the folder as it was, or another attempt would be refused.
        keep_only(folder, present)
        raise CourseError(f"Could not make {folder}: {error.strerror}.") from None
