"""Sounds, and the coach's voice."""
