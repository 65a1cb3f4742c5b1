"""A small model-written corpus, so that the first command needs no download."""
