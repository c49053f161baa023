import hashlib
import io
import random
import socket
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbclient import NotebookClient

from mlcourse.data.fetch import DataError, Download, cache_folder

CONTENT = random.Random(0).randbytes(200_000)
MEMBERS = {"inner/a.bin": CONTENT, "inner/b.bin": b"second file"}
PAGE = b"<!doctype html><title>Sign in to use this network</title>"


def checksums(contents):
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


def pack(suffix, members):
    buffer = io.BytesIO()
    if suffix == ".zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
            for name, content in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def cached():
    """Every finished file in the cache, with its contents."""
    folder = cache_folder() / "toy"
    paths = [p for p in folder.rglob("*") if p.is_file() and p.name not in (".lock", "received")]
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        self.send_response(server.status)
        if server.states_length:
            self.send_header("Content-Length", str(len(server.body)))
        self.end_headers()
        half = len(server.body) // 2
        self.wfile.write(server.body[:half])
        server.half_sent.set()
        server.carry_on.wait(30)
        if not server.cuts_off:
            self.wfile.write(server.body[half:])

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def no_data_folder(monkeypatch):
    monkeypatch.delenv("MLCOURSE_DATA", raising=False)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.status, server.body = 0, 200, CONTENT
        server.states_length, server.cuts_off = True, False
        server.half_sent, server.carry_on = threading.Event(), threading.Event()
        server.carry_on.set()
        server.handle_error = lambda *args: None  # clients hang up on purpose
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.carry_on.set()
        server.shutdown()


@pytest.fixture(params=[".bin", ".zip", ".tar.gz"])
def source(request, server):
    """A download that gives inner/a.bin, alone or out of an archive."""
    suffix = request.param
    if suffix == ".bin":
        return Download(f"{server.url}/a.bin", "toy", checksums({"inner/a.bin": CONTENT}))
    server.body = pack(suffix, {**MEMBERS, "readme": b"not asked for"})
    return Download(f"{server.url}/toy{suffix}", "toy", checksums(MEMBERS))


def test_downloads_once_with_a_progress_bar_and_is_then_silent(source, server, capsys):
    assert source.read("inner/a.bin") == CONTENT
    out, err = capsys.readouterr()
    assert out == "" and "100%" in err
    for name in source.sha256:
        assert source.read(name) == MEMBERS[name]
    assert capsys.readouterr() == ("", "")
    assert server.requests == 1
    assert cached() == {name: MEMBERS[name] for name in source.sha256}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"cuts_off": True}, "IncompleteRead"),
        ({"cuts_off": True, "states_length": False}, "cut short"),
        ({"body": PAGE}, "sign-in page"),
        ({"body": b""}, "cut short"),
        ({"body": PAGE, "status": 404}, "404"),
        ({"body": PAGE, "status": 503}, "503"),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(source, server, fault, reason):
    healthy = {key: getattr(server, key) for key in fault}
    vars(server).update(fault)
    with pytest.raises(DataError, match=reason) as caught:
        source.read("inner/a.bin")
    assert source.url in str(caught.value)
    assert str(cache_folder() / "toy/inner/a.bin") in str(caught.value)
    assert cached() == {}

    vars(server).update(healthy)
    assert source.read("inner/a.bin") == CONTENT


def test_a_file_with_a_wrong_checksum_stays_out_of_the_cache(source):
    last = list(source.sha256)[-1]
    source.sha256[last] = "0" * 64
    with pytest.raises(DataError, match=f"does not hold {last} with SHA-256"):
        source.read(last)
    assert last not in cached()


@pytest.mark.parametrize("suffix", [".zip", ".tar.gz"])
def test_an_archive_that_lacks_a_file(server, suffix):
    server.body = pack(suffix, {"inner/a.bin": CONTENT})
    with pytest.raises(DataError, match=r"does not hold inner/b\.bin"):
        Download(f"{server.url}/toy{suffix}", "toy", checksums(MEMBERS)).read("inner/b.bin")
    assert cached() == {"inner/a.bin": CONTENT}


def test_with_no_network_the_advice_works():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, but not listening
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/a.bin"
        source = Download(url, "toy", checksums({"a.bin": CONTENT}))
        with pytest.raises(DataError) as caught:
            source.read("a.bin")
        place = cache_folder() / "toy/a.bin"
        assert f"download {url} yourself" in str(caught.value) and str(place) in str(caught.value)
        place.write_bytes(PAGE)
        with pytest.raises(DataError, match="the copy there now is damaged"):
            source.read("a.bin")
        place.write_bytes(CONTENT)
        assert source.read("a.bin") == CONTENT


def test_a_damaged_cached_file_is_fetched_again(source, server):
    source.read("inner/a.bin")
    (cache_folder() / "toy/inner/a.bin").write_bytes(CONTENT[:-1])
    assert source.read("inner/a.bin") == CONTENT
    assert server.requests == 2


def test_a_cache_that_cannot_be_made(source, server):
    cache_folder().write_text("a file is in the way")
    with pytest.raises(DataError, match="MLCOURSE_CACHE"):
        source.read("inner/a.bin")
    assert server.requests == 0


@pytest.fixture
def data_copy(tmp_path, monkeypatch):
    path = tmp_path / "my data/toy/inner/a.bin"
    path.parent.mkdir(parents=True)
    monkeypatch.setenv("MLCOURSE_DATA", str(tmp_path / "my data"))
    return path


def test_the_data_folder_is_read_first_and_nothing_is_written(source, server, data_copy, tmp_path):
    data_copy.write_bytes(CONTENT)
    before = set(tmp_path.rglob("*"))
    assert source.read("inner/a.bin") == CONTENT
    assert server.requests == 0 and set(tmp_path.rglob("*")) == before


def test_what_the_data_folder_lacks_goes_to_the_cache(source, data_copy):
    assert source.read("inner/a.bin") == cached()["inner/a.bin"] == CONTENT
    assert not data_copy.exists()


def test_a_damaged_copy_in_the_data_folder_is_named_and_kept(source, server, data_copy):
    data_copy.write_bytes(b"edited")
    with pytest.raises(DataError, match="is damaged") as caught:
        source.read("inner/a.bin")
    assert str(data_copy) in str(caught.value) and source.url in str(caught.value)
    assert data_copy.read_bytes() == b"edited" and server.requests == 0


def test_a_mistyped_data_folder_is_an_error(source, monkeypatch, tmp_path):
    monkeypatch.setenv("MLCOURSE_DATA", str(tmp_path / "dtaa"))
    with pytest.raises(DataError, match="dtaa, which is not a folder"):
        source.read("inner/a.bin")


READER = """
import hashlib, filelock
from mlcourse.data.fetch import Download

acquire = filelock.FileLock.acquire
def announce(*args, **kwargs):
    print("locking", flush=True)
    return acquire(*args, **kwargs)
filelock.FileLock.acquire = announce

print(hashlib.sha256({source!r}.read("inner/a.bin")).hexdigest())
"""


def start_reader(source):
    command = [sys.executable, "-c", READER.format(source=source)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)


def test_two_processes_at_once_share_one_download(source, server):
    server.carry_on.clear()
    readers = [start_reader(source), start_reader(source)]
    # Both have found the cache empty before the transfer is allowed to finish.
    assert [reader.stdout.readline() for reader in readers] == ["locking\n"] * 2
    server.carry_on.set()
    answers = [reader.communicate(timeout=30)[0].strip() for reader in readers]
    assert answers == [source.sha256["inner/a.bin"]] * 2
    assert server.requests == 1


def test_a_killed_download_is_cleared_away_by_the_next(source, server):
    server.carry_on.clear()
    reader = start_reader(source)
    assert server.half_sent.wait(30)
    reader.kill()
    reader.communicate()
    assert cached() == {} and list(cache_folder().glob("toy/.partial-*"))

    server.carry_on.set()
    assert source.read("inner/a.bin") == CONTENT
    assert cached().keys() == source.sha256.keys()
    assert not list(cache_folder().glob("toy/.partial-*"))


def test_importing_it_in_a_notebook_prints_nothing():
    cell = nbformat.v4.new_code_cell("import mlcourse.data.fetch")
    notebook = nbformat.v4.new_notebook(cells=[cell])
    NotebookClient(notebook).execute()
    assert notebook.cells[0].execution_count == 1 and notebook.cells[0].outputs == []
