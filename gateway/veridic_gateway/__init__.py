"""The gateway: the order of the stages, the HTTP API and the web page."""
