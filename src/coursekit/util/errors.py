"""The one kind of error that users are meant to see."""


class CourseError(Exception):
    """Says what is wrong, where, and what to do. Printed without a traceback."""
