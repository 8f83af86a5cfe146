"""Calibrating a wearer who is there to be asked."""
