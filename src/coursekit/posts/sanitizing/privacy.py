"""Removes account names from the paths in warnings, tracebacks and code."""

import re
import unicodedata

from coursekit.util.terminal import printable

_SLASH = r"(?:\\+|/|%5C|%2F)"
_LETTER = r"""[^\s\\/:*?"'<>|,;()\[\]`]"""
_NAME = rf"{_LETTER}+(?:'{_LETTER}+)?"
# A Windows account may have spaces in its name. More of the path shows that, or capitals do.
_SURNAMES = r"(?: (?-i:[A-Z])[\w'-]*){1,3}(?=[`>\r\n]|\Z)"
_WINDOWS = (
    rf"(?:\b[a-z](?::|%3A)|/mnt/[a-z]|/cygdrive/[a-z]|(?<![\w/.])/[a-z]){_SLASH}"
    rf"(?:Users|Documents and Settings){_SLASH}"
    rf"""(?:{_NAME}(?: {_NAME}){{1,3}}(?=[\\/"'])|{_NAME}(?:{_SURNAMES})?)"""
)
_START = r"(?:file://|(?<![\w/.~})])|(?<=\\[nt])|(?<=:///)|(?<=\.\./\.\.)|(?<=-[IL]))"
_FILE = r"\.(?:[ct]sv|txt|json|xlsx?|parquet|zip|png|jpe?g|html|py|ipynb|np[yz]|pkl|pt)\b(?![\\/])"
_ACCOUNT = rf"/(?:Users|home\d*|homes)/(?!{_NAME}{_FILE}|Shared\b){_NAME}"
_FOLDER = r"(?:/[\w.-]+)"
_MOUNT = (
    rf"/(?:mnt|export|usr|var)|/(?:nfs|afs|gpfs|lustre|net|cluster|Volumes)\d*{_FOLDER}{{0,2}}?"
)
_HOME_CONTENTS = (
    r"/(?:\.\w|\w*(?:conda|forge)|Desktop|Documents|Downloads|\S{0,200}(?:site-packages|\.py\b))"
)
# In any other place, such as /kaggle/input/home/, a home folder is known by what it holds.
_UNIX = rf"{_START}(?:(?:{_MOUNT})?{_ACCOUNT}|{_FOLDER}{{1,3}}?{_ACCOUNT}(?={_HOME_CONTENTS}))"
_SHARE = (
    rf"(?<![\w\\:])\\\\+(?:[\w.$-]+\\+){{1,2}}(?:home|Users)\\+{_NAME}"  # \\wsl$\Ubuntu\home\name
)
_DRIVE = r"(?<=GoogleDrive-)[^\s/@]+@[^\s/]+"
# A web address is matched only so that it is kept, even if it has /home/ in it.
_HOME = re.compile(
    rf"(?P<web>\bhttps?://[^\s\"'<>]+)|(?i:(?:file:/*)?{_WINDOWS})|{_UNIX}|{_SHARE}|{_DRIVE}"
)
_KEYWORD = re.compile(r"users|home|documents and|googledrive", re.IGNORECASE)


def redact_home(text: str) -> str:
    """The text with `~` in place of each home folder."""
    return _HOME.sub(lambda found: found["web"] or "~", text) if _KEYWORD.search(text) else text


def one_line(text: str) -> str:
    """Clean a title or a name: one line, with no control characters or home folders."""
    return redact_home(" ".join(unicodedata.normalize("NFC", printable(text)).split()))
