"""The node's twin of jump_harness.cpp. Run it from firmware/node."""

import sys

sys.path.insert(0, "")

from core.jumps import WearerJumps

jumps = WearerJumps(int(sys.stdin.readline()))
for row, line in enumerate(sys.stdin):
    words = line.split()
    numbers = tuple(float(word) for word in words[2:])
    news = jumps.update(int(words[0]), int(words[1]), numbers[:3], numbers[3:])
    if news:
        print(row, int(news.took_off), int(news.landed), news.takeoff_us, news.landing_us, news.height)
