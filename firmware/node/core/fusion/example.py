"""A level sensor rests for five seconds with a biased gyro, and then turns a quarter turn to the left."""

from math import atan2, degrees, pi

from . import Fusion  # in a program beside this folder: from fusion import Fusion

PERIOD = 0.01  # s
BIAS = 0.01  # rad/s

fusion = Fusion()
for sample in range(600):
    gyro = (0.0, 0.0, BIAS + (0 if sample < 500 else pi / 2))
    accel = (0.0, 0.0, 9.81)
    fusion.update(PERIOD, gyro, accel, None)  # or a magnetometer's reading
w, _, _, z = fusion.orientation()
turned, bias = round(degrees(2 * atan2(z, w))), round(1000 * fusion.gyro_bias()[2])
print(f"Turned {turned} degrees, with a gyro bias of {bias} mrad/s")
