"""Every editor of the built site, in the browser's own Python. Run `course build` first."""

import pytest
from editors import Editor
from sites import ROOT, serve
from slicing import code_for

from coursekit.project.site import Site
from coursekit.render.exercises import check_names, in_browser

SITE = Site(ROOT)
WARMUPS = [n for n in SITE.page_names if n.startswith("warmups/") and "/solutions/" not in n]


def solution_code(warmup, name):
    cells = SITE.page(warmup.replace("/", "/solutions/")).cells
    return code_for([cell.code for cell in cells], name)


@pytest.mark.parametrize("warmup", [name for name in WARMUPS if in_browser(SITE.page(name))])
def test_starters_run_and_solutions_pass(page, warmup):
    cells = [cell for cell in SITE.page(warmup).cells if "exercise" in cell.options]
    with serve(SITE.output) as url:
        page.goto(url + warmup.replace(".qmd", ".html"))
        for number, cell in enumerate(cells, 1):
            editor, names = Editor(page, number), check_names(cell)
            assert editor.run().startswith("Done")
            assert not editor.box.locator(".exercise-error").count()
            if names:
                status = editor.run(button="Check")
                assert status.count("✗") == len(names), status
                solved = [cell.code, *(solution_code(warmup, name) for name in names)]
                status = editor.run("\n".join(solved), "Check")
                assert status.count("✓") == len(names), status
