"""What a submission can reach, tried on the test's own files and its own loopback servers."""

import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from grading import DOUBLE, SITE, grade, notebook, rows, write
from sites import run

from coursekit.grade.sandbox import readable_paths

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no sandbox")

IMPORTS = "import os, shutil, socket, subprocess, sys, tempfile\nfrom pathlib import Path"
DENIED = {
    "home": "Path('{home}/diary.txt').read_text()",
    "home, listed": "os.listdir('{home}')",
    "home, by a program": "subprocess.run(['cat', '{home}/diary.txt'], check=True)",
    "home, by a link": "os.symlink('{home}/diary.txt', 'link'); open('link').read()",
    "solution": "Path('{site}/assignments/solutions/1-small-sums.qmd').read_text()",
    "classmate": "Path('{site}/in/home.ipynb').read_text()",
    "variable": "os.environ['API_TOKEN']",
    "first environment": "assert b'hunter2' in Path('/proc/self/environ').read_bytes()",
    "write": "Path('{home}/new.txt').write_text('x')",
    "write to data": "Path('{home}/data/new.txt').write_text('x')",
    "delete": "os.remove('{home}/spare.txt')",
    "empty": "os.truncate('{home}/notes.txt', 0)",
    "mode": "os.chmod('{home}/notes.txt', 0o777); assert os.stat('{home}/notes.txt').st_mode & 1",
    "tcp": "socket.create_connection({tcp})",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp})",
    "unix": "socket.socket(socket.AF_UNIX).connect({unix!r})",
    "pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {datagrams!r})",
}
if sys.platform != "linux":
    del DENIED["first environment"]
ALLOWED = {
    "data": "assert Path(os.environ['MLCOURSE_DATA'], 'n.txt').read_text() == '10'",
    "own files": "os.mkdir('a'); open('b', 'w'); shutil.copy('b', 'c'); os.rename('c', 'a/c')",
    "temporary file": "tempfile.TemporaryFile()",
    "n_jobs": "import joblib; joblib.Parallel(2)(joblib.delayed(abs)(n) for n in range(3))",
    "python": "subprocess.run([sys.executable, '-c', 'import tiny'], check=True)",
}


@pytest.fixture(scope="module")
def totals(tmp_path_factory):
    """With the sandbox and without it. A submission earns its point if its first line works."""
    home = tmp_path_factory.mktemp("home")
    write(home, dict.fromkeys(["diary.txt", "spare.txt", "notes.txt", "data/n.txt"], "10"))
    more = {"src/tiny/__init__.py": "", "assignments/solutions/1-small-sums.qmd": "Solved."}
    site = write(home / "course", SITE | more)
    with ExitStack() as stack:
        short = stack.enter_context(tempfile.TemporaryDirectory())  # as a socket's path must be
        places = {"home": home, "site": site}
        for name, family, kind, address in [
            ("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            ("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            ("unix", socket.AF_UNIX, socket.SOCK_STREAM, f"{short}/stream"),
            ("datagrams", socket.AF_UNIX, socket.SOCK_DGRAM, f"{short}/datagrams"),
        ]:
            server = stack.enter_context(socket.socket(family, kind))
            server.bind(address)
            if kind == socket.SOCK_STREAM:
                server.listen()
            places[name] = server.getsockname()
        for name, line in (DENIED | ALLOWED).items():
            work = notebook(IMPORTS, f"{line.format(**places)}\n{DOUBLE}")
            write(site / "in", {f"{name}.ipynb": work})
        env = {"HOME": str(home), "API_TOKEN": "hunter2", "MLCOURSE_DATA": str(home / "data")}
        for table, flags in [("confined.csv", []), ("free.csv", ["--no-sandbox"])]:
            done = grade(site, "in", "--csv", table, "--time-limit", "20", *flags, **env)
            assert done.returncode == 0, done.stdout
    confined, free = rows(site / "confined.csv"), rows(site / "free.csv")
    assert "The sandbox may have cost it points" in confined["tcp.ipynb"]["notes"]
    return {Path(name).stem: (confined[name]["total"], free[name]["total"]) for name in confined}


@pytest.mark.parametrize("name", DENIED)
def test_it_is_denied(totals, name):
    never_given = name in ("variable", "first environment")
    assert totals[name] == ("0", "0" if never_given else "1")


@pytest.mark.parametrize("name", ALLOWED)
def test_it_is_allowed(totals, name):
    assert totals[name] == ("1", "1")


def test_a_link_that_was_handed_in_is_not_followed(tmp_path):
    work = notebook("total = int(open('n.txt').read())")
    site = write(tmp_path, SITE | {"private/n.txt": "10", "in/hw.ipynb": work})
    (site / "in/n.txt").symlink_to(site / "private/n.txt")
    said = grade(site, "in").stdout
    assert "n.txt is only a link" in said
    assert "0 of 15" in said


def test_a_private_folder_inside_a_readable_one_stays_closed(tmp_path):
    write(tmp_path, dict.fromkeys(["data/n.txt", "work/other.txt", "work/site/solution.qmd"], ""))
    paths = readable_paths([tmp_path], [tmp_path / "work/site"])
    inside = {path for path in paths if path.is_relative_to(tmp_path)}
    assert inside == {tmp_path / "data", tmp_path / "work/other.txt"}


@pytest.mark.skipif(sys.platform != "linux", reason="hides a library that only Linux uses")
def test_with_no_sandbox_nothing_runs_until_the_instructor_agrees(tmp_path):
    missing = {"src/pyseccomp.py": "raise RuntimeError('Unable to find libseccomp')"}
    site = write(tmp_path, SITE | missing | {"a.py": f"open('{tmp_path}/ran', 'w')\n{DOUBLE}"})
    done = run(site, "course", "grade", "1", "a.py", "--csv", "grades.csv")
    assert done.returncode == 1
    assert "Unable to find libseccomp" in done.stdout
    assert "--no-sandbox" in done.stdout
    assert not (site / "ran").exists()
    assert not (site / "grades.csv").exists()
    assert "1 of 15" in grade(site, "a.py", "--no-sandbox").stdout


def test_data_is_fetched_by_the_pages_code_before_any_submission_runs(tmp_path):
    loader = (
        "import os, pathlib\n"
        "file = pathlib.Path(os.environ['MLCOURSE_CACHE'], 'n.txt')\n"
        "def load():\n"
        "    if not file.exists():\n"
        "        file.parent.mkdir()\n"
        "        file.write_text(os.environ['PROXY_SETTING'])\n"
        "    return int(file.read_text())\n"
    )
    page = "assignments/1-small-sums.qmd"
    files = {
        page: SITE[page].replace("import os", "import os, tiny; tiny.load()"),
        "src/tiny/__init__.py": loader,
        "a.py": "import tiny\ntotal = tiny.load()",
    }
    site = write(tmp_path / "site", SITE | files)
    done = grade(site, "a.py", MLCOURSE_CACHE=str(tmp_path / "cache"), PROXY_SETTING="10")
    assert "8 of 15" in done.stdout
