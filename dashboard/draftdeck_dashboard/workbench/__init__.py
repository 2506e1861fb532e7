"""The page on which decks are made. `draftdeck.workbench` keeps them and does the work."""
