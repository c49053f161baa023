import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.util.terminal import printable, screen


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("\r 10%|#\r100%|###\ndone", "100%|###\ndone"),
        ("a long line\rshort\n", "shortg line\n"),
        ("a long line\r\x1b[Kshort\x1b[0K\n", "short\n"),
        ("one\x1b[2K\x1b[1Gtwo", "two"),
        ("kept\r", "kept"),
        ("ab\bc\b", "ac"),
        ("1/2 a\b\b\b\b\b2/2 b\r\n", "2/2 b\n"),
        ("outer 1\ninner\x1b[A\router 2\n\n", "outer 2\ninner\n"),
        ("\x1b[1;31mred\x1b[0m\x1b[K \x1b]8;;file:///x\x1b\\link\x1b]8;;\x1b\\\x07", "red link"),
    ],
)
def test_control_codes_take_effect(written, shown):
    assert screen(written) == shown


def test_colours_stay_with_their_characters():
    assert screen("\x1b[31mred\x1b[0m\rb", colour=True) == "b\x1b[31med\x1b[0m"


@given(st.lists(st.sampled_from(["a", "é ", "\n", "\r", "\b", "\x1b[A", "\x1b[K", "\x1b[32m"])))
def test_showing_a_screen_again_changes_nothing(pieces):
    plain, coloured = screen("".join(pieces)), screen("".join(pieces), colour=True)
    assert plain == screen(plain) == printable(coloured)
    assert screen(coloured, colour=True) == coloured
