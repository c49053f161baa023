"""Find a data file, download it if it is missing, and verify its SHA-256 checksum.

Every data set that is downloaded uses this module. It looks in these places, in order:

1. the folder that MLCOURSE_DATA names, which is never written to;
2. the user's cache, which MLCOURSE_CACHE can move, and where downloads are kept;
3. the course's mirror, if COURSE_DATA_MIRROR holds its address;
4. the data set's public mirrors, and last its original address.
"""

import gzip
import hashlib
import os
import shutil
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_dir
from requests import RequestException

from mlcourse.data import _transfer

MIRROR_VARIABLE = "COURSE_DATA_MIRROR"  # coursekit sets it from course.yml

# Tells the site's build that what this module reads is held to checksums in the code.
__checks_its_inputs__ = True

ARCHIVES = (".zip", ".tar.gz")
CAUSES = (
    "The transfer was cut short, the file has changed, "
    "or the server sent an error or sign-in page in its place."
)


class DataError(RuntimeError):
    """A data file is missing, damaged or cannot be downloaded."""


def cache_folder() -> Path:
    """The folder in which downloads are kept."""
    folder = os.environ.get("MLCOURSE_CACHE") or user_cache_dir("mlcourse")
    return Path(folder).expanduser()


@dataclass(frozen=True)
class Mirror:
    """An address that serves a data set's files, singly or in an archive."""

    url: str
    convert: Callable[[bytes], bytes] = bytes  # from the mirror's file format to ours


@dataclass(frozen=True)
class Download:
    """A data set's file, or its archive of several files, and where to get it.

    The checksums are those of the files that we read, not of the archive. So they hold
    for an unpacked copy too, and for a mirror that has packed the files differently.
    """

    url: str
    folder: str  # inside MLCOURSE_DATA, the cache or the course's mirror
    sha256: dict[str, str]  # by file name, which for an archive is the member's path
    mirrors: tuple[Mirror, ...] = ()  # tried before `url`

    def read(self, name: str) -> bytes:
        """The contents of one file, verified against its checksum."""
        if (copy := self._in_data_folder(name)) is not None:
            if (content := self._verified(copy, name)) is None:
                raise DataError(
                    f"{copy} is damaged or is another edition: its SHA-256 checksum "
                    f"is not {self.sha256[name]}. (Saving it from an editor or a "
                    f"spreadsheet can do this.) Replace it from {self.url}, or take "
                    "it out of the MLCOURSE_DATA folder and it will be downloaded."
                )
            return content

        folder = cache_folder() / self.folder
        try:
            if (content := self._verified(folder / name, name)) is not None:
                return content
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / ".lock"):
                # Another process may have fetched it while we waited for the lock.
                if self._verified(folder / name, name) is None:
                    self._download(name, folder)
                return (folder / name).read_bytes()
        except (OSError, DataError) as error:
            raise DataError(
                f"Could not get {name}.\n{error}\n{self._advice(name, folder)}"
            ) from None

    def _advice(self, name: str, folder: Path) -> str:
        path = folder / name
        step = f"unpack it in {folder}" if self.url.endswith(ARCHIVES) else "save it"
        note = " (the copy there now is damaged)" if path.is_file() else ""
        return (
            f"Try again, or download {self.url} yourself and {step} so that you have "
            f"{path}{note}\nYou can also set MLCOURSE_DATA to a folder that holds "
            f"{self.folder}/{name}, or MLCOURSE_CACHE to another folder for downloads."
        )

    def _in_data_folder(self, name: str) -> Path | None:
        """The file's path under MLCOURSE_DATA, or None if it is not there."""
        if not (setting := os.environ.get("MLCOURSE_DATA")):
            return None
        root = Path(setting).expanduser()
        if not root.is_dir():
            raise DataError(
                f"MLCOURSE_DATA names {root.absolute()}, which is not a folder. "
                "Correct it, or unset it and the data will be downloaded."
            )
        path = root / self.folder / name
        return path if path.is_file() else None

    def _verified(self, path: Path, name: str) -> bytes | None:
        """The contents of `path`, or None unless they have the checksum of `name`."""
        if not path.is_file():
            return None
        content = path.read_bytes()
        return content if _sha256(content) == self.sha256[name] else None

    def _download(self, name: str, folder: Path) -> None:
        """Try each address in turn, until one of them has supplied the file."""
        mirrors = [*self.mirrors, Mirror(self.url)]
        if course := os.environ.get(MIRROR_VARIABLE, "").strip().rstrip("/"):
            mirrors.insert(0, Mirror(f"{course}/{self.folder}/{name}"))
        failures: list[str] = []
        for mirror in mirrors:
            if failures:
                print(f"{failures[-1]}\nTrying {mirror.url}", file=sys.stderr)
            try:
                self._download_from(mirror, name, folder)
            except (RequestException, DataError) as error:
                failures.append(f"{mirror.url} failed: {error}")
            else:
                for leftover in folder.glob(".partial-*"):
                    shutil.rmtree(leftover)
                return
        raise DataError("\n".join(failures))

    def _download_from(self, mirror: Mirror, name: str, folder: Path) -> None:
        """An unfinished download stays in the cache, for the next call to resume."""
        scratch = folder / f".partial-{_sha256(mirror.url.encode())[:12]}"
        scratch.mkdir(exist_ok=True)
        received = scratch / "received"
        resumed = received.is_file() and received.stat().st_size > 0
        _transfer.download(mirror.url, received)
        try:
            self._store(mirror, received, name, folder)
        except DataError:
            received.unlink()
            if not resumed:
                raise
            self._download_from(mirror, name, folder)  # the old part may be at fault

    def _store(self, mirror: Mirror, received: Path, name: str, folder: Path) -> None:
        """Put each file that has one of our checksums in the cache, under our name."""
        names = {checksum: known for known, checksum in self.sha256.items()}
        unpacked = received.with_name("unpacked")
        for content in map(mirror.convert, _files_in(received, mirror.url)):
            if known := names.get(_sha256(content)):
                unpacked.write_bytes(content)
                (folder / known).parent.mkdir(parents=True, exist_ok=True)
                unpacked.replace(folder / known)
        if self._verified(folder / name, name) is None:
            raise DataError(
                f"the download does not hold {name} with SHA-256 checksum "
                f"{self.sha256[name]}. {CAUSES}"
            )


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _files_in(received: Path, url: str) -> Iterator[bytes]:
    """The contents of each member of an archive, or of the one file if it is none."""
    try:
        if url.endswith(".zip"):
            with zipfile.ZipFile(received) as archive:
                yield from map(archive.read, archive.infolist())
        elif url.endswith(".tar.gz"):
            with tarfile.open(received, "r:gz") as tar:
                for member in tar:
                    if member.isfile() and (stream := tar.extractfile(member)):
                        yield stream.read()
        else:
            yield received.read_bytes()
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
    ) as error:
        raise DataError(
            f"the download is not a whole archive ({error}). {CAUSES}"
        ) from error
