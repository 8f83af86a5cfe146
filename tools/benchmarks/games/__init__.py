"""The coach, Snake and the studio."""
