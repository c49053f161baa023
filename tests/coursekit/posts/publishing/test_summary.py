"""The description of a post that gives none."""

import pytest
from handins import Imported, code, display, notebook

from coursekit.posts.publishing.summary import first_paragraph


@pytest.mark.parametrize(
    "line",
    [
        *("By Robin Example", "Author: Robin Example", "Robin Example", "by robin example"),
        "Written by Robin Example for the course on machine learning.",
        "Robin Example, Department of Computer Science, Example College.",
    ],
)
@pytest.mark.parametrize("opening", ["It works.", ""])
def test_an_author_is_never_the_summary(tmp_path, line, opening):
    table = code(
        "df", display({"text/html": "<p>Five rows of a table that was cut short here.</p>"})
    )
    post = Imported(tmp_path, {"a.ipynb": notebook("# T", line, table, opening)})
    assert first_paragraph(post.body) == opening
