"""The Python API, written once over a gateway that is in this process or behind a URL."""
