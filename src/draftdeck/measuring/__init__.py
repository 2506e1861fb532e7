"""Finding what makes decks faster: `bench`, `tune`, their results, and the dashboard's queries."""
