"""The JSON form: the model as it stands, and the shorter ways in which models write it."""
