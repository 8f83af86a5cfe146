"""From bytes to timed events."""
