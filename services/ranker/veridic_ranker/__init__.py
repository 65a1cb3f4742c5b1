"""The ranker: which sentences bear on a claim."""
