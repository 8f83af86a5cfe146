"""The checks, a subject to a file. `suite.py` finds every one that a module defines."""
