"""Finds the claims in a whole text, and verifies each."""
