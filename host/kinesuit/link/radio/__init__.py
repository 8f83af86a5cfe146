"""Wi-Fi and ESP-NOW nodes: their datagrams, their calls and their key."""
