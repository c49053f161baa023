import pytest
from handins import (
    Imported,
    notebook,
    page,
    post_command,
    write,
)

from coursekit.posts.storage.post import load


class Desk:
    def __init__(self, folder, capsys):
        self.root = write(folder / "site", {"_quarto.yml": "project: {render: [/*.qmd]}"})
        self.inbox, self.capsys, self.said = folder / "inbox", capsys, ""

    def run(self, *words):
        status = post_command(self.root, *words)
        self.said = self.capsys.readouterr().out
        return status

    def add(self, files, *options, path=None):
        return self.run("add", write(self.inbox, files) / (path or next(iter(files))), *options)

    @property
    def posts(self):
        return {path.name: load(path) for path in sorted((self.root / "posts").iterdir())}

    @property
    def titles(self):
        return sorted(post.details.title for post in self.posts.values())


@pytest.fixture
def desk(tmp_path, capsys):
    return Desk(tmp_path, capsys)


@pytest.fixture
def cells(tmp_path):
    return lambda *cells, **more: Imported(tmp_path, {"a.ipynb": notebook("# T", *cells, **more)})


@pytest.fixture
def text(tmp_path):
    return lambda text, files=(), **more: Imported(
        tmp_path, {"a.qmd": page(text, **more), **dict(files)}
    )
