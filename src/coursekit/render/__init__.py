"""Turns a page and its stored results into Markdown for Quarto, and into a notebook."""
