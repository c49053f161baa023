"""Files that the site serves besides its pages: browser libraries and Python wheels."""
