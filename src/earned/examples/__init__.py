"""Code that the bundled examples run."""
