"""What can be told about a cell without running it."""

import ast
import re
import symtable
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from coursekit.util.imports import imported

UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
WRITEFILE = re.compile(r"get_ipython\(\)\.run_cell_magic\('writefile', '(\w+)\.py', ")
BY_TEXT = {"get_ipython", "eval", "exec", "globals", "vars"}  # these reach names through strings


class Names(NamedTuple):
    """The global names in some code."""

    assigned: set[str]
    defined: set[str]  # those of them that are imports, functions and classes
    read: set[str]  # at the top level
    in_functions: set[str]


def parse(code: str, magics: bool = True) -> ast.Module | None:
    with warnings.catch_warnings(action="ignore"):
        with suppress(*UNREADABLE):
            return ast.parse(code)
        with suppress(Exception):
            return ast.parse(TransformerManager().transform_cell(code)) if magics else None
    return None


@lru_cache(10_000)
def statements(code: str) -> tuple[str, ...]:
    """A cell as plain Python, less its comments and layout. Empty if it is not Python."""
    with suppress(*UNREADABLE):
        return tuple(map(ast.unparse, tree.body if (tree := parse(code)) else []))
    return ()


def written_module(code: str) -> tuple[str, str] | None:
    """The name and the text of the module that a `%%writefile` cell saves."""
    for statement in statements(code)[:1]:
        if found := WRITEFILE.match(statement):
            with suppress(*UNREADABLE):
                return found[1], str(ast.literal_eval(statement[found.end() : -1]))
    return None


@lru_cache(10_000)
def names(code: str) -> Names:
    plain = "\n".join(statements(code))
    try:
        top = symtable.symtable(plain, "cell", "exec")
    except UNREADABLE:
        return Names(set(), set(), set(), set())
    symbols = {symbol.get_name(): symbol for symbol in top.get_symbols()}
    defined = {name for name, s in symbols.items() if s.is_imported() or s.is_namespace()}
    assigned = defined | {name for name, s in symbols.items() if s.is_assigned()}
    assigned |= words(" ".join(re.findall(r"(?m)^ +global (.*)", plain)))
    read = {name for name, s in symbols.items() if s.is_referenced()}
    read |= set(re.findall(r"(\w+) [-+*/@|&%^<>]+= ", plain))
    read |= words(" ".join(re.findall(r"\bdel (.*)", plain)))
    inner = {s.get_name() for scope in _scopes(top) for s in scope.get_symbols() if s.is_global()}
    for names_used in (read, inner):
        if BY_TEXT & names_used and not written_module(code):
            names_used |= words(plain.replace("\\n", " "))
    return Names(assigned, defined, read, inner)


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def imports(code: str) -> Iterator[str]:
    return imported(ast.walk(parse(code) or ast.Module([], [])))


def _scopes(table: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    for child in table.get_children():
        yield child
        yield from _scopes(child)
