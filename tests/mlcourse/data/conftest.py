import pytest

from mlcourse.data import _transfer
from mlcourse.data.fetch import Download


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch, tmp_path):
    """Each test has its own cache, and fails rather than download from a real host."""
    monkeypatch.setenv("MLCOURSE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("COURSE_DATA_MIRROR", raising=False)
    download = _transfer.download

    def guarded(url, path):
        if not url.startswith("http://127.0.0.1:"):
            pytest.fail(f"a test tried to download {url}")
        download(url, path)

    monkeypatch.setattr(_transfer, "download", guarded)
    monkeypatch.setattr(_transfer, "PAUSES", (0, 0))


@pytest.fixture
def files(monkeypatch):
    """Contents by file name, which the loaders read in place of the real files."""
    contents = {}
    monkeypatch.setattr(Download, "read", lambda self, name: contents[name])
    return contents
