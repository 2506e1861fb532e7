"""A deck for each value of a column. One is written in full, and the others take over whatever of it holds for them."""
