"""A deck's figures, words, tables and charts as refreshing sees them, and the links that its file keeps."""
