"""Scores verdicts against labelled claims."""
