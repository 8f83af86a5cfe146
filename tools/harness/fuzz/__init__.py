"""Damaged and hostile streams, and each of our decoders set up to be fed them."""
