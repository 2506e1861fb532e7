"""The Markdown form. Reading goes from lines, past what surrounds a model's reply, through tokens to slides."""
