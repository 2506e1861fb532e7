"""From files to a deck: reading, facts, writing, checking and rendering. The Dify tools carry it."""
