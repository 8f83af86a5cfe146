"""Phones as sensors: a web page sends their raw motion, and the real firmware does the rest."""
