"""Flat drawing: text, controls, plots and layout."""
