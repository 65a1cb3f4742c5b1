"""What the ranker and the verifier share: encoders, devices, batching and export."""
