"""What stands in for hardware: virtual wearers, their IMUs, and the chips' registers."""
