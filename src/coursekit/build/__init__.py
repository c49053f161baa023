"""`course build` and `course preview`."""
