"""Input checks and plotting machinery. No lecture depends on your reading these."""
