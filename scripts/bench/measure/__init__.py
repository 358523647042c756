"""Measures control planes on loopback. Start reading at `comparison`, or at `limits.command`."""
