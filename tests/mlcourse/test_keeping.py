"""A kept result is reused until its code or inputs change, and pages cannot tell."""

import importlib
import sys

import numpy as np
import pytest
import tiny
import torch
from tiny import cell, edit

from coursekit.execute import shared, staleness
from coursekit.execute.page_queue import Execution
from coursekit.project.site import Site
from mlcourse import keeping

MODEL = '''\
import os

import numpy as np
import torch


LOG = os.environ["TRAINING_LOG"]


def train(x, steps):
    """Notes each run."""
    import helper
    from .parts import rate

    with open(LOG, "a") as log:
        log.write("x")
    torch.manual_seed(0)
    return {"w": x * steps * rate.RATE * helper.SCALE + torch.rand(1)}


def train_on_array(X):
    return {"w": torch.tensor(X.sum() + 0 * np.random.rand())}


def train_network(Network):
    return train(torch.ones(Network.WIDTH), 1)
'''
FILES = {
    "src/learner/__init__.py": "",
    "src/learner/model.py": MODEL,
    "src/learner/parts/__init__.py": "",
    "src/learner/parts/rate.py": "RATE = 2  # quick\n",
    "src/helper.py": "SCALE = 1\n",
    "src/learner/unused.py": "RATE = 2\n",
    "src/learner/networks.py": "class Narrow:\n    WIDTH = 1\n\nclass Wide:\n    WIDTH = 5\n",
    "page.qmd": cell(
        "import torch\nfrom learner.model import train\nfrom mlcourse.keeping import kept\n"
        "torch.manual_seed(5)\nprint(kept(train, torch.ones(2), 3), torch.rand(1))"
    ),
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    root = tiny.make(tmp_path, FILES)
    (tmp_path / "log").touch()
    monkeypatch.setenv("TRAINING_LOG", str(tmp_path / "log"))
    for name, value in shared.variables(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.syspath_prepend(root / "src")
    yield root
    for name in [name for name in sys.modules if name.startswith(("learner", "helper"))]:
        del sys.modules[name]


def runs(root):
    return len((root.parent / "log").read_text())


def ask(x=1.0, steps=3):
    train = importlib.import_module("learner.model").train
    return keeping.kept(train, torch.full((2,), x), steps)["w"]


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("model.py", "seed(0)", "seed(1)", 2),
        ("parts/rate.py", "2", "3", 2),
        ("parts/__init__.py", "", "X = 1", 2),
        ("../helper.py", "1", "3", 2),
        ("model.py", "Notes", "Logs", 1),
        ("parts/rate.py", "quick", "slow", 1),
        ("unused.py", "2", "3", 1),
    ],
)
def test_only_a_change_to_its_code_trains_again(root, file, old, new, expected):
    assert torch.equal(ask(), ask())
    edit(root / "src/learner" / file, old, new)
    ask()
    assert runs(root) == expected


def test_other_inputs_or_packages_train_again(root, monkeypatch):
    assert len({ask()[0].item(), ask(x=2.0)[0].item(), ask(steps=4)[0].item()}) == 3
    monkeypatch.setattr(keeping, "version", lambda name: "0")
    ask()
    assert runs(root) == 4


def test_an_array_counts_in_full_and_training_leaves_numpy_s_generator_alone(root):
    train, X = importlib.import_module("learner.model").train_on_array, np.zeros(5000)
    np.random.seed(0)
    assert keeping.kept(train, X)["w"] == 0
    assert np.random.rand() == np.random.RandomState(0).rand()
    X[2500] = 1
    assert keeping.kept(train, X)["w"] == 1


def test_a_file_that_a_model_s_module_reads_on_import_counts(root):
    body = "W = float(open('w.txt').read())\ndef train():\n    return {'w': torch.tensor(W)}"
    (root / "settings.py").write_text(f"import torch\n{body}")
    code = "import settings\nfrom mlcourse.keeping import kept\nkept(settings.train)['w'].item()"
    (root / "page.qmd").write_text(cell(code))
    for value in ("1.0", "2.0"):
        (root / "w.txt").write_text(value)
        stored = staleness.refresh(Site(root), Site(root).page("page.qmd"))
        assert stored.outputs[0][0]["data"]["text/plain"] == value


def test_a_class_among_the_inputs_counts_by_its_name_and_its_code(root):
    train = importlib.import_module("learner.model").train_network
    networks = importlib.import_module("learner.networks")
    asked = [networks.Narrow, networks.Wide, networks.Narrow]
    assert [len(keeping.kept(train, Network)["w"]) for Network in asked] == [1, 5, 1]
    assert runs(root) == 2
    edit(root / "src/learner/networks.py", "WIDTH = 1", "WIDTH = 2")
    keeping.kept(train, networks.Narrow)
    assert runs(root) == 3


def test_nothing_is_kept_outside_a_build(root, monkeypatch):
    monkeypatch.delenv("SHARED_RESULTS_CACHE")
    ask()
    assert not (root.parent / shared.FOLDER).exists()


@pytest.mark.parametrize("damage", [lambda b: b[:-9], lambda b: b[:-700] + b"1234" + b[-696:]])
def test_a_damaged_model_is_trained_again(root, damage):
    first = ask()
    [path] = [p for p in (root.parent / shared.FOLDER).iterdir() if p.suffix != ".lock"]
    path.write_bytes(damage(path.read_bytes()))
    assert torch.equal(ask(), first) and runs(root) == 2


def test_a_model_is_not_kept_if_it_has_other_inputs_or_its_code_was_edited_meanwhile(root):
    sources = {
        "reads": "float(open('rate.txt').read())",
        "by_name": "__import__('helper').SCALE",
        "edited": "1",
    }
    code = "from mlcourse.keeping import kept\nimport helper\n"
    (root / "rate.txt").write_text("2")
    for name, value in sources.items():
        body = f"import torch\ndef train():\n    return {{'w': torch.tensor({value})}}\n"
        (root / f"{name}.py").write_text(body)
        code += f"import {name}\n"
    code += "import os\nos.system('echo X = 1 >> edited.py')\n"
    code += "[kept(module.train)['w'].item() for module in (reads, by_name, edited)]"
    (root / "page.qmd").write_text(cell(code))
    stored = staleness.refresh(Site(root), Site(root).page("page.qmd"))
    assert stored.outputs[0][0]["data"]["text/plain"] == "[2.0, 1, 1]"
    assert "rate.txt" in stored.inputs.paths
    assert {path.suffix for path in root.glob(".course/shared/*")} <= {".lock"}


def test_a_page_is_the_same_whether_or_not_it_trained_and_fresh_trains_again(root):
    site = Site(root)
    trained = staleness.refresh(site, site.page("page.qmd"))
    assert staleness.refresh(site, site.page("page.qmd"), fresh=True) == trained
    assert "src/learner/parts/rate.py" in trained.inputs.modules
    assert not trained.inputs.written
    assert runs(root) == 1
    assert list(Execution(site, ["page.qmd"], fresh=True)) == [("page.qmd", None)]
    assert runs(root) == 2
    assert list(root.glob(".course/shared/learner.model.train-*"))
