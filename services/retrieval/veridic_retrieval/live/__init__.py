"""Retrieval from a running wiki, as Liu et al. (2021) do it. It is opt-in, since claims leave the machine."""
