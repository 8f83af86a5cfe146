"""Wi-Fi and ESP-NOW nodes: their datagrams, their calls and their key."""

RADIOS = ("usb", "wifi", "espnow", "bridge")
