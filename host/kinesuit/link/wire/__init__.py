"""The protocol on the wire: messages, frames, and one device's clock."""
