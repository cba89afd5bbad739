"""The `test` workflow: cases put to a live bot, over repeated runs and padded contexts."""
