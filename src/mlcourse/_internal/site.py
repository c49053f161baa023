"""The names that the library and the site's tooling, `coursekit`, must agree on."""

from importlib import import_module
from typing import Any

FIGURE = "application/vnd.course.figure+json"  # the MIME type of an interactive figure
PAGE_MODULE = "course_page"  # what the browser's Python provides for drawing


def draw_in_browser(panels: list[dict[str, Any]]) -> None:
    """Draw laid-out panels under the exercise that is running."""
    import_module(PAGE_MODULE).draw(panels)
