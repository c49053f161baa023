"""The search index of a built site."""

import json

from coursekit.project import search_index


def test_an_index_that_was_cut_short_keeps_none_of_its_text(tmp_path):
    (tmp_path / "search.json").write_text('[{"href": "solution.html", "text": "The ans')
    search_index.update(tmp_path, list)
    assert json.loads((tmp_path / "search.json").read_bytes()) == []


def test_a_site_with_no_search_gets_no_index(tmp_path):
    search_index.update(tmp_path, list)
    assert not list(tmp_path.iterdir())
