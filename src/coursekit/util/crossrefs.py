"""Quarto's cross-reference prefixes, such as `fig` for Figure. Lua reads the same file."""

import json
from pathlib import Path

_KINDS = json.loads((Path(__file__).parents[1] / "quarto" / "crossrefs.json").read_bytes())
FLOATS: dict[str, str] = _KINDS["floats"]
NAMES: dict[str, str] = FLOATS | _KINDS["theorems"] | _KINDS["others"]
