"""Printed text as a terminal would show it, once its control codes have taken effect."""

import re
from itertools import groupby

ESCAPE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()].|.)?"
CONTROL = re.compile(rf"({ESCAPE}|[\r\b\n])")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
CURSOR = re.compile(r"\x1b\[(\d{0,4})([A-GK])")
RESET = "\x1b[0m"
# No XML file, such as the feed, can hold these.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Remove escape sequences and control characters, without acting on them."""
    return UNPRINTABLE.sub("", re.sub(ESCAPE, "", text))


def screen(text: str, colour: bool = False) -> str:
    """What is left on the screen. With `colour`, it keeps its ANSI colour codes."""
    if not re.search("[\r\b\x1b]", text):
        return printable(text)
    terminal = Terminal()
    for piece in CONTROL.split(text):
        if COLOUR.fullmatch(piece):
            if colour:
                terminal.set_style(piece)
        elif code := CURSOR.fullmatch(piece):
            terminal.control(code[2], int(code[1] or 0))
        elif piece == "\n":
            terminal.control("E", 1)
        elif piece == "\r":
            terminal.control("G", 1)
        elif piece == "\b":
            terminal.control("D", 1)
        else:
            terminal.write(printable(piece))
    return "\n".join(map(_joined, terminal.rows))


class Terminal:
    """Rows of characters, each with its colour codes, and a cursor. Rows never wrap."""

    def __init__(self) -> None:
        self.rows: list[list[tuple[str, str]]] = [[]]
        self.row, self.column, self.style = 0, 0, ""

    def set_style(self, code: str) -> None:
        earlier = self.style.replace(code, "")[-200:]  # a program may never reset them
        self.style = "" if code in (RESET, "\x1b[m") else "".join(COLOUR.findall(earlier)) + code

    def write(self, text: str) -> None:
        if text:
            row = self.rows[self.row]
            row += [("", " ")] * (self.column - len(row))
            row[self.column : self.column + len(text)] = [(self.style, c) for c in text]
            self.column += len(text)

    def control(self, letter: str, number: int) -> None:
        """Act on one of ECMA-48's sequences that move the cursor (A to G) or erase in a row (K)."""
        steps, row = max(number, 1), self.rows[self.row]
        if letter in "AF":
            self.row = max(self.row - steps, 0)
        elif letter in "BE":
            self.row = min(self.row + steps, len(self.rows))
            if self.row == len(self.rows):
                self.rows.append([])
        elif letter == "C":
            self.column = min(self.column + steps, len(row) + 80)
        elif letter == "D":
            self.column = max(self.column - steps, 0)
        elif letter == "G":
            self.column = min(steps - 1, len(row) + 80)
        elif number == 1:
            row[: self.column + 1] = [("", " ")] * len(row[: self.column + 1])
        else:
            del row[self.column if number == 0 else 0 :]
        if letter in "EF":
            self.column = 0


def _joined(row: list[tuple[str, str]]) -> str:
    runs = ((style, "".join(c for _, c in run)) for style, run in groupby(row, lambda c: c[0]))
    return "".join(f"{style}{text}{RESET}" if style else text for style, text in runs)
