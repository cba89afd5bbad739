"""One reader per log format, each giving `Conversation`. Knows nothing of rules."""
