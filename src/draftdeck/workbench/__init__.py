"""The decks that are made on the page: how they are kept, and the work that is done on them."""
