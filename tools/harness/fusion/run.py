"""Under MicroPython, writes everything that the node's filter says after each sample."""

# ruff: noqa: PTH123
import math
import struct
import sys

sys.path.insert(0, sys.argv[1])

from core.fusion import Fusion

fusion = Fusion()
with open("samples.bin", "rb") as samples, open("results.bin", "wb") as results:
    while record := samples.read(struct.calcsize("<11f")):
        row = struct.unpack("<11f", record)
        if row[10]:
            fusion.note_clipping()
        fusion.update(row[0], row[1:4], row[4:7], None if math.isnan(row[7]) else row[7:10])
        flags = (float(fusion.at_rest()), float(fusion.field_disturbed()))
        results.write(struct.pack("<9f", *(fusion.orientation() + fusion.gyro_bias() + flags)))
