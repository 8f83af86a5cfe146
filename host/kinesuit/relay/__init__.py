"""Passing motion on to other programs, in the forms that they take."""
