"""The quick writer: slides from headings and chosen sentences, for small models and as the fall-back."""
