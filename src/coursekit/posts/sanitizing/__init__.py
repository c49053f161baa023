"""Removes script, requests to other hosts and private data, on import and on every build."""
