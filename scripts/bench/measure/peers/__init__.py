"""The control planes that are measured, each behind `peer.Peer`."""
