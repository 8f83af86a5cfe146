"""Skinned glTF characters."""
