"""The hardware-in-the-loop suite. It speaks to firmware through a serial port and the protocol alone."""
