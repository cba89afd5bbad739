"""Text to statements with spans. Knows nothing of tools or policies."""
