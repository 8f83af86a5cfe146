"""The body model and motion files."""
