"""Retrieval: corpus readers, search backends and the choice of pages for a claim."""
