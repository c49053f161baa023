"""A student's own blog: making one, and keeping its copy of the course's tools up to date."""
