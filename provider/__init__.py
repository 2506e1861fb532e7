"""The Dify model provider."""
