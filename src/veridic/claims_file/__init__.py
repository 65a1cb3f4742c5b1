"""Verifies a file of claims into a file of results, and goes on from where a killed run stopped."""
