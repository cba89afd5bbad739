"""Calling a model or a bot, and the tool loop. Knows nothing of the workflows."""
