"""Tables, TOML and safe writing: one reader and one writer of each, for everyone."""
