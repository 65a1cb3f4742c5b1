"""Load scenarios and fault drills, on loopback."""
