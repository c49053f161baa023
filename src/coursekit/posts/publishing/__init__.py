"""Adds the stored posts to a built site: their pages, the list, the feed and the search."""
