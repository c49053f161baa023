"""The `./course` launcher, with stand-ins for the programs that it calls."""

import shutil
import subprocess
import sys

import pytest
from sites import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the launcher is a bash script")

TOOLS = ["bash", "cat", "cksum", "cp", "cut", "dirname", "mkdir", "rm", "sed", "tr"]
# Each stand-in notes its arguments. Asked for an environment, it makes one of copies of itself.
STAND_IN = """#!/bin/sh
(IFS='|'; echo "${0##*/}|$*" >>"$HOME/calls")
[ "$1" = -c ] && [ "${0##*/}" = "$TOO_OLD" ] && exit 1
[ "$2" = pip ] && [ -n "$OFFLINE" ] && exit 1
while [ $# -gt 1 ]; do
  if [ "$1" = --prefix ] || [ "$1" = venv ]; then
    mkdir -p "$2/bin"
    [ "$1" = venv ] || mkdir "$2/conda-meta"
    for name in python course ruff mypy lint-imports pytest; do cp "$0" "$2/bin/$name"; done
  fi
  shift
done
"""


class Machine:
    def __init__(self, home):
        self.home, self.bin, self.clone = home, home / "bin", home / "my course"
        self.bin.mkdir()
        self.clone.mkdir()
        for name in ["course", "environment.yml", "pyproject.toml"]:
            shutil.copy(ROOT / name, self.clone)
        for name in TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        self.has("uname", script="#!/bin/sh\necho Linux\n")

    def has(self, *names, script=STAND_IN):
        for name in names:
            (self.bin / name).write_text(script)
            (self.bin / name).chmod(0o755)

    def course(self, *arguments, **env):
        (self.home / "calls").write_text("")
        env |= {"PATH": self.bin, "HOME": self.home, "XDG_CACHE_HOME": self.home / "my cache"}
        env |= {"CDPATH": ".", "BASH_COMPAT": "32"}
        pipes = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        done = subprocess.run(["my course/course", *arguments], cwd=self.home, env=env, **pipes)
        self.calls = [line.split("|") for line in (self.home / "calls").read_text().splitlines()]
        self.programs = [call[0] for call in self.calls]
        return done


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


@pytest.mark.parametrize(
    "managers", [["micromamba", "mamba", "conda"], ["mamba", "conda"], ["conda"]]
)
def test_the_first_manager_found_makes_the_environment_once(machine, managers):
    machine.has(*managers)
    done = machine.course("build", "a page.qmd")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    create, pip, course = machine.calls
    assert create[0] == managers[0]
    assert create[-2:] == ["--file", str(machine.clone / "environment.yml")]
    assert create[create.index("--prefix") + 1].startswith(str(machine.home / "my cache"))
    assert pip[-2:] == ["--editable", f"{machine.clone}[dev]"]
    assert course == ["course", "build", "a page.qmd"]

    machine.course("test", "-k", "a or b")
    assert machine.programs == ["ruff", "ruff", "mypy", "lint-imports", "pytest"]
    assert machine.calls[-1][-2:] == ["-k", "a or b"]
    assert machine.course("run", "bash", "-c", "exit 7").returncode == 7


def test_the_environment_is_made_again_only_when_its_packages_change(machine):
    machine.has("micromamba")
    machine.course("status")
    pins, project = machine.clone / "environment.yml", machine.clone / "pyproject.toml"
    pins.write_text(pins.read_text(), newline="\r\n")
    project.write_text(project.read_text() + "[tool.other]\n")
    machine.course("status")
    assert machine.programs == ["course"]
    pins.write_text(pins.read_text() + "  - sympy\n")
    machine.course("status")
    assert machine.programs == ["micromamba", "python", "course"]


def test_a_failed_installation_is_tried_again(machine):
    machine.has("conda")
    assert machine.course("status", OFFLINE="yes").returncode == 1
    assert "course" not in machine.programs
    assert machine.course("status").returncode == 0
    assert machine.programs == ["conda", "python", "course"]


def test_without_conda_it_makes_a_venv_with_a_recent_python_and_warns_of_cuda(machine):
    machine.has("python3", "python3.12", "quarto", "npm")
    done = machine.course("status", TOO_OLD="python3")
    assert done.returncode == 0, done.stderr
    assert machine.calls[-3][:3] == ["python3.12", "-m", "venv"]
    assert machine.programs[-2:] == ["python", "course"]
    assert "gigabytes of CUDA" in done.stderr


@pytest.mark.parametrize(
    ("programs", "too_old", "advice"),
    [
        (["quarto", "npm"], "", "Python 3.11 or later is needed: get it from https://"),
        (["python3", "quarto", "npm"], "python3", "Python 3.11 or later is needed"),
        (["python3", "npm"], "", "Quarto 1.9 is needed: get it from https://"),
        (["python3", "quarto"], "", "Node is needed: get it from https://"),
    ],
)
def test_it_says_how_to_get_what_is_missing(machine, programs, too_old, advice):
    machine.has(*programs)
    done = machine.course("preview", TOO_OLD=too_old)
    assert done.returncode == 1
    assert advice in done.stderr
    assert "micromamba" in done.stderr
