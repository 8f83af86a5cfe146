"""Where motion comes from. What `--source` means is decided here, once."""
