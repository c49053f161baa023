"""Finds the hand-ins in files, folders and zips, and reads their front matter."""
