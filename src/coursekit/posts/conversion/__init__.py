"""Converts a hand-in to a post in memory: to Markdown, then by Pandoc to HTML."""
