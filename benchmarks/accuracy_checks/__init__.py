"""The checks that accuracy.py runs."""
