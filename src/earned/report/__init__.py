"""Results as people and programs read them. Knows nothing of how they were made."""
