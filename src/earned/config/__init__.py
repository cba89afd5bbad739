"""Strict loading of users' YAML, with errors that give the file, the line and the fix."""
