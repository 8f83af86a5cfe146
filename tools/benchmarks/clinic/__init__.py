"""The store of players and results."""
