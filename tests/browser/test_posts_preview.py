"""An open blog page follows the posts under `course preview`."""

import shutil
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from handins import page as post
from handins import post_command, write
from previews import PATIENCE, preview
from sites import ROOT, make_site

from coursekit.posts.blog.new import make_blog

BLOG = (ROOT / "blog.qmd").read_text("utf-8").replace("posting.qmd", "index.qmd")
PAGES = {"index.qmd": "---\ntitle: Home\n---\n", "blog.qmd": BLOG}


def follows_add_and_remove(root, page, inbox):
    """The open blog page changes with no reload by the reader."""
    late = page.locator(".post-cards").get_by_text("Late")
    assert post_command(root, "add", write(inbox, {"b.md": post(title="Late")}) / "b.md") == 0
    assert b"Some words." in urlopen(urljoin(page.url, "posts/late/index.html")).read()
    late.wait_for(timeout=PATIENCE)
    assert post_command(root, "remove", "late") == 0
    late.wait_for(state="detached", timeout=PATIENCE)


@pytest.mark.long
def test_a_course_s_blog_page_follows_its_posts_under_preview(page, tmp_path):
    root = make_site(tmp_path / "site", PAGES)
    with preview(root, "course") as address:
        page.goto(f"{address}blog.html", timeout=PATIENCE)
        follows_add_and_remove(root, page, tmp_path)


def test_a_student_s_blog_page_follows_its_posts_under_preview(page, tmp_path):
    make_blog(root := tmp_path / "blog", "Blog", "")
    shutil.rmtree(root / "posts/first-post")  # which is slow to execute
    with preview(root, "course") as address:
        page.goto(address, timeout=PATIENCE)
        follows_add_and_remove(root, page, tmp_path)
        write(root, {"posts/new/index.qmd": post("New words.", "Newest")})
        page.locator(".post-cards").get_by_text("Newest").wait_for(timeout=PATIENCE)
