"""What becomes of findings once they are found: each is named, and some are put away."""
