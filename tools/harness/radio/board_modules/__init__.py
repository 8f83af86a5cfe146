"""What a node imports from its board, for one that runs under CPython."""
