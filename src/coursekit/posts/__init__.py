"""Student posts, from hand-in to page. Quarto never reads one: see docs/posts.md.

Imports go only down this list:

    commands.py, kit.py              `course post`, and the script that a student's blog starts
    conversion/, publishing/, blog/  hand-in to post; post to page; a student's blog
    intake/, storage/                finding and reading hand-ins; the folders in `posts/`
    sanitizing/                      what a post may contain
    text.py                          shortening and classifying plain text
"""
