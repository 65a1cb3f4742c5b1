"""Training: examples built by the real pipeline, and the commands that fit models to them."""
