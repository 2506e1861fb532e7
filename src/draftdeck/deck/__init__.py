"""The deck model, with its Markdown and JSON forms."""
