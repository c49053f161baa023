"""Retries, resumed downloads and mirrors, against a local server that misbehaves on request."""

import dataclasses
import errno
import hashlib
import io
import os
import pickle
import random
import struct
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mlcourse.data import _transfer, cifar10
from mlcourse.data._cifar10_pickles import to_binary
from mlcourse.data.fetch import DataError, Download, Mirror, cache_folder

CHUNK = 2**16
CONTENT = random.Random(0).randbytes(8 * CHUNK)
WRONG = CONTENT[:-1] + b"?"


class Handler(BaseHTTPRequestHandler):
    """Serves `files`. Each request takes the next of `faults`, until they run out."""

    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.asked.append((self.path, start))
        fault = server.faults.pop(0) if server.faults else None
        body = server.files.get(self.path)
        if body is None or isinstance(fault, int):
            return self.send_error(fault or 404)
        if fault == "silent":
            return server.closing.wait(30)
        start = start if server.has_ranges else 0
        if start >= len(body):
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body) - start))
        self.end_headers()
        self.wfile.write(body[start : start + CHUNK] if fault else body[start:])
        if fault == "stall":
            server.closing.wait(30)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("MLCOURSE_DATA", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.faults, server.asked = {"/maker": CONTENT}, [], []
        server.has_ranges, server.closing = True, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def read(server, *mirrors):
    mirrors = tuple(Mirror(server.url + path) for path in mirrors)
    return Download(f"{server.url}/maker", "toy", {"a.bin": sha256(CONTENT)}, mirrors).read("a.bin")


def starts(server):
    return [start // CHUNK for _, start in server.asked]


def paths(server):
    return [path for path, _ in server.asked]


def test_a_download_resumes_for_as_long_as_it_gets_further(server):
    server.faults = ["cut"] * 5
    assert read(server) == CONTENT
    assert starts(server) == [0, 1, 2, 3, 4, 5]


def test_a_stalled_download_resumes(server, monkeypatch):
    monkeypatch.setattr(_transfer, "TIMEOUT", 0.5)
    server.faults = ["silent", "stall"]
    assert read(server) == CONTENT
    assert starts(server) == [0, 0, 1]


@pytest.mark.parametrize("status", [408, 429, 500, 503])
def test_a_busy_server_is_asked_again(server, status):
    server.faults = [status, status]
    assert read(server) == CONTENT


def test_a_server_without_ranges_starts_again_and_is_given_up_on_in_the_end(server):
    server.has_ranges, server.faults = False, ["cut"] * 4
    with pytest.raises(DataError, match="IncompleteRead"):
        read(server)
    assert len(server.asked) == 3
    assert read(server) == CONTENT


@pytest.fixture
def unfinished(server):
    """The part of the file that a failed call has left."""
    server.faults = ["cut", 503, 503]
    with pytest.raises(DataError, match="503"):
        read(server)
    server.asked.clear()
    [path] = cache_folder().glob("toy/.partial-*/*")
    return path


def test_the_next_call_resumes_and_leaves_only_the_file(server, unfinished):
    assert read(server) == CONTENT
    assert starts(server) == [1]
    assert [path.name for path in cache_folder().glob("toy/*") if path.name != ".lock"] == ["a.bin"]


@pytest.mark.parametrize(
    ("part", "asked"),
    [(CONTENT, [8]), (bytes(CHUNK), [1, 0]), (CONTENT * 2, [16, 0])],
    ids=["whole", "damaged", "too long"],
)
def test_whatever_was_left_the_file_comes_out_right(server, unfinished, part, asked):
    unfinished.write_bytes(part)
    assert read(server) == CONTENT
    assert starts(server) == asked


def test_mirrors_are_tried_in_order_and_the_maker_is_spared(server, capsys):
    server.files |= {"/down": CONTENT, "/wrong": WRONG, "/good": CONTENT}
    server.faults = [503] * 3
    assert read(server, "/down", "/gone", "/wrong", "/good") == CONTENT
    assert paths(server) == ["/down"] * 3 + ["/gone", "/wrong", "/good"]
    assert f"{server.url}/gone failed: 404" in capsys.readouterr().err


def test_the_maker_is_the_last_resort_and_the_error_names_every_address(server):
    server.files = {"/wrong": WRONG}
    with pytest.raises(DataError, match=r"(?s)/wrong failed: .*SHA-256.*/maker failed: 404"):
        read(server, "/wrong")
    server.files["/maker"] = CONTENT
    assert read(server, "/wrong") == CONTENT


@pytest.mark.parametrize("ending", ["", "/", "/ "])
def test_the_courses_mirror_comes_first_and_is_laid_out_like_the_cache(server, monkeypatch, ending):
    monkeypatch.setenv("COURSE_DATA_MIRROR", f"{server.url}/ml{ending}")
    server.files["/ml/toy/a.bin"] = CONTENT
    assert read(server, "/public") == CONTENT
    assert paths(server) == ["/ml/toy/a.bin"]


def test_a_file_that_the_courses_mirror_lacks_comes_from_the_usual_place(server, monkeypatch):
    monkeypatch.setenv("COURSE_DATA_MIRROR", server.url)
    assert read(server) == CONTENT
    assert paths(server) == ["/toy/a.bin", "/maker"]


def test_a_full_disk_stops_at_once_and_keeps_what_has_arrived(server, monkeypatch):
    def fail(path, data):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    server.files["/good"] = CONTENT
    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", fail)
        with pytest.raises(DataError, match=r"(?s)No space left.*MLCOURSE_CACHE"):
            read(server, "/good")
    assert read(server, "/good") == CONTENT
    assert server.asked == [("/good", 0), ("/good", len(CONTENT))]


def python_edition(records, order="C"):
    """A batch as Python 2 pickled it, with protocol 2. Python 3 cannot write its strings."""

    def string(content):
        return b"T" + struct.pack("<i", len(content)) + content

    labels = b"".join(b"K" + bytes([label]) for label in records[:, 0])
    return b"".join(
        [
            b"\x80\x02}(U\x04datacnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\n",
            b"K\x00\x85U\x01b\x87R(K\x01M" + struct.pack("<H", len(records)) + b"M\x00\x0c\x86",
            b"cnumpy\ndtype\nU\x02u1K\x00K\x01\x87R(K\x03U\x01|NNN",
            b"J\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00tb" + (b"\x88" if order == "F" else b"\x89"),
            string(records[:, 1:].tobytes(order)) + b"tb",
            b"U\x06labels](" + labels + b"eu.",
        ]
    )


def some_records(seed, n=4):
    records = np.random.default_rng(seed).integers(0, 256, (n, 3073), np.uint8)
    records[:, 0] %= 10
    return records


@pytest.mark.filterwarnings("ignore:.*(numpy.core|align)")
@given(st.integers(0, 99), st.integers(1, 5), st.sampled_from("CF"))
def test_a_pickled_batch_is_read_as_numpy_reads_it(seed, n, order):
    pickled = python_edition(some_records(seed, n), order)
    batch = pickle.loads(pickled, encoding="bytes")
    rows = zip(batch[b"labels"], batch[b"data"], strict=True)
    assert to_binary(pickled) == b"".join(bytes([label, *pixels]) for label, pixels in rows)


def test_a_pickle_runs_no_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    assert to_binary(pickle.dumps({b"data": MakesFolder()})) == b""
    assert not (tmp_path / "made").exists()


def tar_of(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=0) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def batches(server, monkeypatch):
    """Small batches in place of CIFAR-10's, and its own mirrors moved to the local server."""
    source = cifar10.SOURCE
    batches = {name: some_records(seed) for seed, name in enumerate(source.sha256)}
    mirrors = [
        dataclasses.replace(mirror, url=f"{server.url}/{mirror.url.rpartition('/')[2]}")
        for mirror in source.mirrors
    ]
    checksums = {name: sha256(records.tobytes()) for name, records in batches.items()}
    local = Download(f"{server.url}/maker.tar.gz", source.folder, checksums, tuple(mirrors))
    monkeypatch.setattr(cifar10, "SOURCE", local)
    return batches


def assert_loads(batches):
    records = torch.from_numpy(np.concatenate(list(batches.values())))
    images, labels = zip(cifar10.load("train"), cifar10.load("test"), strict=True)
    assert torch.equal(torch.cat(images).flatten(1), records[:, 1:])
    assert torch.equal(torch.cat(labels), records[:, 0].long())


def test_cifar10_comes_from_the_python_edition_first(server, batches):
    members = {f"py/{Path(name).stem}": python_edition(b) for name, b in reversed(batches.items())}
    others = {"py/readme.html": b"<meta>", "py/batches.meta": pickle.dumps({"num_vis": 3072})}
    server.files["/cifar-10-python.tar.gz"] = tar_of(others | members)
    assert_loads(batches)
    assert paths(server) == ["/cifar-10-python.tar.gz"]


def test_a_mirror_with_the_images_in_another_order_is_refused(server, batches):
    server.files = {
        "/cifar-10-python.tar.gz": tar_of({n: python_edition(b[::-1]) for n, b in batches.items()}),
        "/cifar-10-binary.tar.gz": tar_of({Path(n).name: b.tobytes() for n, b in batches.items()}),
    }
    assert_loads(batches)
    assert paths(server) == list(server.files)
