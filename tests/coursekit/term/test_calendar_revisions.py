"""A changed event has a higher SEQUENCE and DTSTAMP, wherever the site is built (RFC 5545)."""

import os
import subprocess
from itertools import count

import outlines
import pytest
from icalendar import Calendar
from outlines import TERM, site_with

from coursekit.project.site import Site
from coursekit.term import ics, revisions
from coursekit.term.schedule import Schedule

MOVED = f"{TERM}due: {{assignment 1: 25 January}}"


def calendar(root):
    return ics.calendar(Schedule(Site(root)))


def newer(before, after):
    """The summaries of the events that a calendar program would replace."""
    old = {event["uid"]: event for event in Calendar.from_ical(before).walk("VEVENT")}
    found = []
    for event in Calendar.from_ical(after).walk("VEVENT"):
        assert 0 <= event["sequence"] < 2**31
        if event["sequence"] > old[event["uid"]]["sequence"]:
            assert event["dtstamp"].dt > old[event["uid"]]["dtstamp"].dt
            found.append(event["summary"])
        else:
            assert event == old[event["uid"]]
    return found


def git(root, *arguments, **env):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=root, env=os.environ | env, check=True)


@pytest.fixture
def root(tmp_path):
    (tmp_path / "site").mkdir()
    return site_with(outlines.make(tmp_path / "site"), TERM).root


@pytest.fixture
def push(root):
    """Commits a day after the last commit, and gives the calendar of a fresh clone."""
    git(root, "init", "-q")
    days = count(1)

    def push(*options):
        day = next(days)
        git(root, "add", "-A")
        git(root, "commit", "-qm", "Change", GIT_COMMITTER_DATE=f"2026-01-{day:02}T00:00:00Z")
        git(root.parent, "clone", "-q", *options, root.as_uri(), str(day))
        return calendar(root.parent / str(day))

    return push


def test_only_a_moved_event_is_revised_and_again_when_it_moves_back(root):
    first = calendar(root)
    assert calendar(root) == first
    second = calendar(site_with(root, MOVED).root)
    assert newer(first, second) == ["Due: 1-penguins"]
    assert newer(second, calendar(site_with(root, TERM).root)) == ["Due: 1-penguins"]


def test_a_moved_holiday_and_a_new_title_are_revisions(root):
    before = calendar(site_with(root, f"{TERM}holidays: {{Fair: 1 March}}").root)
    (root / "lectures/10-kernels.qmd").write_text("---\ntitle: Kernels\n---\n")
    after = calendar(site_with(root, f"{TERM}holidays: {{Fair: 3 March}}").root)
    assert newer(before, after) == ["Kernels", "No class: Fair"]


@pytest.mark.parametrize("options", [[], ["--depth=1"]])
def test_a_clone_gives_the_same_calendar_until_an_event_changes(root, push, options):
    built = calendar(root)
    assert push(*options) == built
    with (root / "lectures/10-kernels.qmd").open("a") as page:
        page.write("More prose.")
    assert push(*options) == built
    site_with(root, MOVED)
    assert newer(built, push(*options)) == ["Due: 1-penguins"]


@pytest.mark.parametrize("options", [[], ["--depth=1"]])
def test_a_site_that_only_ci_builds(root, push, options):
    published = push(*options)
    for settings in (MOVED, TERM):
        site_with(root, settings)
        before, published = published, push(*options)
        assert "Due: 1-penguins" in newer(before, published)


def test_an_event_that_moves_back_while_the_stored_times_are_out_of_date(root, push, monkeypatch):
    monkeypatch.setattr(revisions.time, "time", lambda: 1.7e9)  # before the commits
    calendar(root)
    push()
    site_with(root, MOVED)
    moved = push()
    site_with(root, TERM)
    assert "Due: 1-penguins" in newer(moved, push())


def test_a_damaged_file_loses_no_change(root, monkeypatch):
    monkeypatch.setattr(revisions.time, "time", count(1.8e9, 60).__next__)
    before = calendar(root)
    (root / revisions.FILE).write_text("<<<<<<< HEAD")
    assert "Due: 1-penguins" in newer(before, calendar(site_with(root, MOVED).root))
