import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import cell

from coursekit.execute import fingerprint
from coursekit.project.page import read_page

MODULE = '''\
"""A module."""
from . import other


class Model(other.Base):
    """A class."""

    def fit(self, x: float, /, *rows, rate=1e-3, seed, **rest) -> "Model":
        print(f"{x=} at {rate:>{seed}.1%}{x!r}{{}} λ" "end", b"\\0", {**rest, None: ...})
        return [row[1:, ::2] for row in rows if (n := len(row))]
'''

expressions = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "1.0", "True", "None", "''", "'1'", "b'1'", "[]", "()"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *["({} + {})", "({} - {})", "f({}, {})", "f({}, k={})", "[{}, {}]", "({}, {})"],
                *["x[{}:{}]", "x[{}::{}]", "{{{}: {}}}", "(lambda *, k={}: {})"],
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fingerprints")

    def digest(text, name="module.py"):
        (folder / name).write_bytes(text.encode())
        if name.endswith(".qmd"):
            return fingerprint.of_page(read_page(folder, name))
        return fingerprint.of_module(folder / name)

    return digest


def test_known_digests(of):
    """The same under Python 3.11, 3.12 and 3.13. To change them makes every stored result stale."""
    assert of(MODULE) == "71620de2267398e3"
    assert of(cell("x = 1\nx;") + "`{python} f'{x:.1%}'`", "page.qmd") == "9d5fc2bcd428d8cd"


@given(st.lists(expressions, min_size=2, max_size=8))
def test_modules_differ_exactly_when_their_syntax_trees_do(of, codes):
    pairs = {(ast.dump(ast.parse(code)), of(f"value = {code}")) for code in codes}
    assert len(pairs) == len({tree for tree, _ in pairs}) == len({digest for _, digest in pairs})


@given(expressions, st.from_regex(r"[\w ;#é]*", fullmatch=True), st.sampled_from(["\n", "\r\n"]))
def test_comments_docstrings_layout_and_encoding_do_not_count(of, code, words, end):
    plain = f"def f():\n    return {code}\n"
    dressed = f'\ufeff"""{words}"""\n\ndef f( ):  # {words}\n\t"{words}"\n\treturn (\n{code}\n)'
    assert of(dressed.replace("\n", end)) == of(plain)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def f(*, x): pass", "def f(*, x=None): pass"),
        ("{**x}", "{None: x}"),
        ("from . import x", "from .. import x"),
        ("f'{x:.1f}'", "f'{x:.2f}'"),
        ("f'{x}'", "f'{x!r}'"),
        ("if x:\n y\n z", "if x:\n y\nz"),
        ("x", "x;"),
        ("x  # why", "x;  # why"),
        ("x  # why;", "x;  # why;"),
        ("'a value'", "'another'"),
        ("%precision 2", "%precision 3"),
        ("x", "#| eval: false\nx"),
        ("x", "#| error: true\nx"),
        ("x\ny", "x\n```\n```{python}\ny"),
    ],
)
def test_an_edit_to_a_cell_that_can_change_its_output_counts(of, before, after):
    assert of(cell(before), "page.qmd") != of(cell(after), "page.qmd")


def test_prose_options_and_comments_of_a_page_do_not_count(of):
    plain = cell("x = 1") + "`{python} x + 1`"
    dressed = cell("#| echo: false\n#| fig-cap: New\n\nx=1  # one;") + "See `{python} x +\n1`."
    assert of(f"---\ntitle: T\n---\nWords.{dressed}", "page.qmd") == of(plain, "page.qmd")
    assert of(plain.replace("+ 1", "+ 2"), "page.qmd") != of(plain, "page.qmd")
