"""Download one address to one file, with retries that resume where the last stopped."""

import time
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

TIMEOUT = 20  # seconds of silence after which a connection counts as broken
PAUSES = (1, 3)  # seconds before each retry
BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def download(url: str, path: Path) -> None:
    """Complete the file at `path`, which may hold the start of an earlier download.

    An attempt that gets further than any before it does not count as a failure.
    """
    path.touch()
    furthest, pauses = path.stat().st_size, list(PAUSES)
    while True:
        try:
            return _resume(url, path)
        except requests.RequestException as error:
            if path.stat().st_size > furthest:
                furthest, pauses = path.stat().st_size, list(PAUSES)
            if not pauses or _is_permanent(error):
                raise
            time.sleep(pauses.pop(0))


def _is_permanent(error: requests.RequestException) -> bool:
    if not isinstance(error, requests.HTTPError) or error.response is None:
        return False
    return error.response.status_code < 500 and error.response.status_code not in BUSY


def _resume(url: str, path: Path) -> None:
    start = path.stat().st_size
    # A range counts the bytes as they are sent, so the server must not compress them.
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            return  # nothing comes after what we have
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            start = 0  # the server sends the whole file
        length = response.headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else None
        with (
            path.open("ab" if start else "wb") as file,
            tqdm(
                initial=start, total=total, unit="B", unit_scale=True, ncols=79
            ) as bar,
        ):
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))
