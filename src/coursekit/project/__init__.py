"""What a site is: its settings, its pages and their cells, and which of them are published."""
