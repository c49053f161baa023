"""Runs every notebook of the built site, on the real data. Run `./course build` first."""

import re

import pytest
from notebooks import run_notebook
from sites import ROOT

from coursekit.project import relations
from coursekit.project.site import Site

SITE = Site(ROOT)
PAGES = [name for name in SITE.page_names if relations.has_notebook(SITE.page(name))]


@pytest.mark.parametrize("name", PAGES)
def test_the_notebook_runs_in_an_empty_folder(name, tmp_path):
    path = (SITE.output / name).with_suffix(".ipynb")
    assert path.is_file(), f"{path} is missing: run ./course build"
    done = run_notebook(path, tmp_path, timeout=1800)
    prose = "\n".join(cell.source for cell in done.cells if cell.cell_type == "markdown")
    outside_code = re.sub(r"(`+).*?\1", "", prose, flags=re.DOTALL)
    assert not re.findall(r":::|\{#|\{\{<|@(?:fig|tbl|eq|sec|thm)-", outside_code)
