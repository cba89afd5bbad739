"""The index: events, facts and gaps, each with the message from which it is known."""
