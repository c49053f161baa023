"""Files, programs, archives, dates and text. Nothing here knows what a site is."""
