import shutil
import subprocess

import pytest
import yaml
from sites import ROOT

from coursekit.project.addresses import BRANCH

PATH = ROOT / ".github" / "workflows" / "site.yml"
WORKFLOW = yaml.safe_load(PATH.read_text("utf-8"))


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint, from conda-forge")
def test_actionlint_finds_no_fault():
    done = subprocess.run(
        ["actionlint", *PATH.parent.glob("*.yml")], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_publishing_waits_for_no_test_since_any_copy_may_have_deleted_a_lecture():
    assert "./course test" not in str(WORKFLOW)
    tests = yaml.safe_load(PATH.with_name("tests.yml").read_text("utf-8"))
    commands = [step.get("run") for step in tests["jobs"]["test"]["steps"]]
    assert {"./course test", "./course test -m long"} <= set(commands)
    events = tests[True]  # YAML reads `on` as true
    assert events["push"]["paths"] == events["pull_request"]["paths"]
    assert all((ROOT / path.removesuffix("**")).exists() for path in events["push"]["paths"])


[STATUS] = [s["run"] for s in WORKFLOW["jobs"]["build"]["steps"] if "course status" in str(s)]


def test_stale_results_fail_before_a_build_can_replace_them():
    commands = [step.get("run") for step in WORKFLOW["jobs"]["build"]["steps"]]
    assert commands.index(STATUS) < commands.index("./course build")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("printed", "passes"),
    [
        ("", True),
        ("a.qmd: it executes on every build, since it uses the network\n", True),
        ("a.qmd: its code changed\n", False),
    ],
)
def test_only_a_page_that_is_out_of_date_blocks_publishing(tmp_path, printed, passes):
    (tmp_path / "course").write_text(f"printf '{printed}'; exit {int(bool(printed))}", "utf-8")
    (tmp_path / "course").chmod(0o755)
    done = subprocess.run(["bash", "-e", "-c", STATUS], cwd=tmp_path)  # as GitHub runs a step
    assert (done.returncode == 0) == passes


@pytest.mark.skipif(not (shutil.which("bash") and shutil.which("git")), reason="needs bash and git")
def test_publishing_leaves_the_site_alone_on_the_branch_that_colab_reads(tmp_path):
    [script] = [s["run"] for s in WORKFLOW["jobs"]["publish"]["steps"] if "git push" in str(s)]
    remote = tmp_path / "owner" / "name.git"
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    stage = f'gh() {{ :; }}; GITHUB_SERVER_URL="{tmp_path.as_posix()}" GITHUB_REPOSITORY=owner/name'
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        (tmp_path / name / f"{name}.ipynb").write_text("{}")
        subprocess.run(["bash", "-ec", f"{stage}\n{script}"], cwd=tmp_path / name, check=True)
    files = subprocess.check_output(
        ["git", "ls-tree", "--name-only", BRANCH], cwd=remote, text=True
    )
    assert files.split() == [".nojekyll", "new.ipynb"]
