"""MediaWiki: its dumps, its markup, and the plain text that others extract from it."""
