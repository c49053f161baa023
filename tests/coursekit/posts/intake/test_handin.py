"""A post reads only the files that were handed in."""

import pytest
from handins import Imported, page, picture, write


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("{{< include ../secret.md >}} {{< include OUT/secret.md >}} {{< include .env >}}", ""),
        ("{{< include link.md >}} ![](link.png) ![](linked/secret.png)", "image: link.png"),
        ("![](../secret.png) ![](OUT/secret.png) <img src='file://OUT/secret.png'>", ""),
        ("![](%2e%2e/secret.png) ![](..\\secret.png) [x](.env) ![](.env)", "image: ../secret.png"),
        (
            "{{< env POST_SECRET >}} {{< embed ../secret.md >}}",
            "subtitle: '{{< env POST_SECRET >}}'",
        ),
        ("\\input{OUT/secret.md}\n\n\\usepackage{OUT/secret}\n\n$\\x$", ""),
        ("[@k]", "bibliography: [../secret.bib, OUT/secret.bib]\ncsl: ../secret.md\nnocite: '@*'"),
        ("```{.python include=../secret.md}\n```", "include-in-header: ../secret.md"),
    ],
)
def test_a_post_reads_nothing_outside_itself(tmp_path, monkeypatch, text, more):
    monkeypatch.setenv("POST_SECRET", "PRIVATE")
    secrets = {"secret.md": "PRIVATE", "secret.png": picture(), "post/.env": "PRIVATE"}
    secrets |= {"secret.bib": "@book{k, title={PRIVATE}}", "secret.sty": r"\def\x{PRIVATE}"}
    write(tmp_path, secrets)
    for name, target in {"link.md": "secret.md", "link.png": "secret.png", "linked": "."}.items():
        (tmp_path / "post" / name).symlink_to(tmp_path / target)
    source = page(f"Words.\n\n{text}", more=more).replace("OUT", str(tmp_path))
    post = Imported(tmp_path / "post", {"a.qmd": source})
    assert "PRIVATE" not in repr(post.post) and not post.post.files
