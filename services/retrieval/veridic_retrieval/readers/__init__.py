"""Turns the files that people have into pages."""
