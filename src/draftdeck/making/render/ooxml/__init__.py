"""The file format: all XML that the renderer writes, and the package that holds it."""
