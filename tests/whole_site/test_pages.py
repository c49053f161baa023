"""Every page and deck of the built site, in a browser. Run `course build` first."""

import pytest
from decks import deck_faults
from readers import HEAVIEST, page_faults, weight
from sites import ROOT, serve

from coursekit.project.relations import is_lecture
from coursekit.project.site import Site

SITE = Site(ROOT)
PAGES = [name.removesuffix(".qmd") for name in SITE.page_names]
LECTURES = list(filter(is_lecture, PAGES))


@pytest.fixture(scope="module")
def url():
    assert SITE.output.is_dir(), "There is no built site. Run `course build` first."
    with serve(SITE.output) as address:
        yield address


@pytest.mark.parametrize("name", PAGES)
def test_page(page, url, name):
    assert page_faults(page, f"{url}{name}.html") == []


@pytest.mark.parametrize("name", LECTURES)
def test_weight(page, url, name):
    measured = weight(page, f"{url}{name}.html")
    print(f"{name}: {measured.raw:,} bytes, or {measured.gzipped:,} gzipped")
    assert measured.gzipped < HEAVIEST


@pytest.mark.parametrize("name", LECTURES)
def test_deck(page, url, name):
    assert deck_faults(page, f"{url}{name}.slides.html") == []
