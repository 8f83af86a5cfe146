"""Every kind of source. A new one is an `Origin` in a file here, and a line in `KINDS`, in choice.py."""
