"""`data-mirror` in course.yml, from the file to the data loaders of a build and of a notebook."""

import hashlib
import subprocess
import sys

import pytest
from sites import serve

from coursekit.assets.library_wheel import Library
from coursekit.execute import staleness
from coursekit.project import addresses
from coursekit.project.site import Site
from coursekit.render import engine
from coursekit.term.validation import validate
from coursekit.util.errors import CourseError

CONTENT = b"from the mirror"
LOAD = """\
from mlcourse.data.fetch import Download
print(Download("{address}gone", "toy", {{"a.txt": "{checksum}"}}).read("a.txt").decode())"""


def site_with(root, mirror):
    root.mkdir(exist_ok=True)
    (root / "_quarto.yml").write_text("project:\n  type: website\n", "utf-8")
    (root / "course.yml").write_text(f"title: ML\ndata-mirror: {mirror}\n", "utf-8")
    return Site(root)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("https://example.edu/~ada/Data/", "https://example.edu/~ada/Data"),
        ("example.edu/our data", "https://example.edu/our data"),
        ("HTTP://files:8080", "http://files:8080"),
    ],
)
def test_an_address_is_taken_as_people_type_it(tmp_path, typed, address):
    assert addresses.data_mirror(site_with(tmp_path, typed)) == {"COURSE_DATA_MIRROR": address}


@pytest.mark.parametrize(
    "typed",
    [
        "/srv/data",
        "../data",
        "data",
        r"C:\data",
        "s3://bucket/data",
        "https://ada:secret@example.edu/data",
        "https://example.edu/data?token=secret",
        "[https://a.example, https://b.example]",
    ],
)
def test_anything_else_stops_the_build_with_its_line(tmp_path, typed):
    with pytest.raises(CourseError, match=r"course\.yml:2: `data-mirror`") as error:
        validate(site_with(tmp_path, typed))
    assert "secret" not in str(error.value)


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    """A site whose mirror alone has a file, and code that loads that file."""
    for name in ("MLCOURSE_DATA", "COURSE_DATA_MIRROR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MLCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "served/our data/toy").mkdir(parents=True)
    (folder / "a.txt").write_bytes(CONTENT)
    with serve(tmp_path / "served") as address:
        code = LOAD.format(address=address, checksum=hashlib.sha256(CONTENT).hexdigest())
        yield site_with(tmp_path / "site", f"{address}our data"), code


def test_a_page_loads_from_the_mirror_and_is_up_to_date_without_it(mirrored):
    site, code = mirrored
    (site.root / "index.qmd").write_text(f"```{{python}}\n{code}\n```\n", "utf-8")
    [output] = engine.notebook(site, site.page("index.qmd"))["cells"][-1]["outputs"]
    assert output["text"] == ["from the mirror\n"]
    site = site_with(site.root, "")
    assert staleness.why_stale(site, site.page("index.qmd")) is None


def test_a_notebook_loads_from_the_mirror_though_the_library_is_installed(mirrored):
    site, code = mirrored
    library = Library(site, {"name": "a", "version": "1"}, [site.root / "mlcourse"])
    done = subprocess.run(
        [sys.executable, "-c", f"{library.install_cell()}\n{code}"], capture_output=True
    )
    assert done.stdout.strip() == CONTENT, done.stderr
