"""The linker: which entities a claim and its evidence mention, and what they are."""
