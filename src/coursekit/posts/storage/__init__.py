"""The site's `posts/` folder, and the stored format of a post."""
