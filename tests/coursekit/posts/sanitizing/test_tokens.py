"""A post with an access token is refused."""

import pytest
from handins import (
    PLOTLY,
    Imported,
    code,
    display,
    notebook,
    page,
    stream,
    write,
)

from coursekit.util.errors import CourseError

RANDOM, HEX = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6", "0123456789abcdef" * 3  # made up


def test_check_finds_a_token_that_was_typed_into_a_stored_post(desk):
    desk.add({"a.md": page()})
    write(desk.root, {"posts/a-title/body.html": f"<p>hf_{'aB' * 17}</p>"})
    assert desk.run("check") == 1 and "Hugging Face token" in desk.said


@pytest.mark.parametrize(
    "secret",
    [
        *(f"{prefix}{RANDOM}" for prefix in ("hf_", "ghp_", "sk-", "sk-proj-", "sk-ant-api03-")),
        *(f"{prefix}{RANDOM}" for prefix in ("AIza", "glpat-", "xoxb-1", "KGAT_", "API_KEY = '")),
        "AKIA" + RANDOM[:16].upper(),
        f'{{"username": "kim", "key": "{HEX[:32]}"}}',
        f"wandb.login(key='{HEX[:40]}')",
        f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{RANDOM * 2}",
    ],
    ids=lambda secret: secret[:9],
)
def test_a_post_with_an_access_token_is_refused(tmp_path, secret):
    with pytest.raises(CourseError, match="in cell 3") as refusal:
        Imported(tmp_path, {"a.ipynb": notebook("# T", code("x"), code(f"# key\n{secret}"))})
    assert secret[-12:] not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("a.ipynb", notebook("# T", code("x", stream("KEY"))), "the output of cell 2"),
        ("a.ipynb", notebook(code("", display({PLOTLY: {"data": [{"name": "KEY"}]}}))), "cell 1"),
        ("a.ipynb", notebook("# T", "[data](https://example.org/?token=KEY)"), "cell 2"),
        ("a.qmd", page("Words.\n\n```{python}\nlogin('KEY')\n```"), "line 11"),
        ("a.qmd", page(title="KEY"), "line 2"),
    ],
)
def test_the_refusal_says_where_the_token_is(tmp_path, name, text, place):
    with pytest.raises(CourseError, match=place):
        Imported(tmp_path, {name: text.replace("KEY", f"hf_{RANDOM}")})


def test_placeholders_digests_and_unpublished_cells_are_not_tokens(tmp_path):
    harmless = f"hf_{'x' * 34} sk-learn hf_hub_download sha256={HEX} risk-{RANDOM} key='{HEX}'"
    hidden = code(f"#| include: false\nlogin('hf_{RANDOM}')")
    post = Imported(tmp_path, {"a.ipynb": notebook(code(harmless), hidden)})
    assert post.text == harmless
