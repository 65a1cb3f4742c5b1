"""Documents of one page each. Every format is brought to Markdown, which is split in one place."""
