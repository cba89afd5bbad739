"""Thin adapters to other tools. None imports its tool until it is used."""
