"""The verifier: whether evidence supports or refutes a claim."""
