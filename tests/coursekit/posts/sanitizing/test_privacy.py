"""Home folders are redacted, and other paths are kept."""

import pytest
from handins import PLOTLY, Imported, code, display, notebook, page

from coursekit.posts.sanitizing.privacy import redact_home


def test_a_home_folder_that_ends_its_line_loses_the_whole_name():
    assert redact_home("In C:\\Users\\Kim Q Lee\nC:\\Users\\kim is full") == "In ~\n~ is full"


@pytest.mark.parametrize(
    "home",
    [
        *("/Users/kim_q", "/home/kim.q", "/nfs/home/kim", "/home2/kim", "file:///Users/kim"),
        *(r"C:\Users\kim", r"c:\\users\\kim", "D:/Users/Kim Q Lee", "/mnt/c/Users/kim"),
        *("../../home/kim", "cell:/c%3A/Users/kim", r"\\wsl$\Ubuntu\home\kim", r"C:\Users\O'Kim"),
    ],
)
def test_home_paths_lose_the_account(home):
    cleaned = redact_home(f'File "{home}/env/a.py", line 3')
    assert "kim" not in cleaned.lower()
    assert cleaned.endswith('~/env/a.py", line 3')


@pytest.mark.parametrize(
    "rest", ["/miniconda3/a.py", "/.local/a.py", "/env/lib/site-packages/a.py"]
)
def test_a_home_folder_in_an_unusual_place_is_known_by_what_it_holds(rest):
    assert redact_home(f"/scratch/home/kim{rest}") == f"~{rest}"


@pytest.mark.parametrize(
    "text",
    [
        *("https://example.org/home/news", "data/home/prices.csv", "/home", "/home/train.csv"),
        *("/kaggle/input/home/train.csv", "/content/drive/MyDrive/home/loans/a.csv"),
        *("../input/home/train.csv", "../home/loans/a.csv", r"data\home\prices", "/api/Users/42"),
        *(r"D:\\data\\home\\prices", "{base}/home/loans", "/Users/Shared/a.csv"),
    ],
)
def test_other_paths_are_kept(text):
    assert redact_home(text) == text


def test_no_part_of_a_post_keeps_an_account_s_name(tmp_path):
    path = "C:\\Users\\kim_q_\\a.csv"
    error = {"output_type": "error", "traceback": ["\x1b[32m/home/\x1b[1mkim\x1b[0m/a.py"]}
    svg = f'<svg xmlns="http://www.w3.org/2000/svg"><text>{path}</text></svg>'
    forms = [{"text/html": f"<b title='{path}'>{path}</b>"}, {"image/svg+xml": svg}]
    forms.append({PLOTLY: {"data": [{"name": path}]}})
    cell = code(f"open({path!r})", error, *map(display, forms))
    post = Imported(tmp_path, {"a.ipynb": notebook(page(f"## {path}", title=path), cell)})
    assert "kim" not in repr(post.post) and len(post.post.files) == 2
