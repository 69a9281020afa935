"""Builds the objects and serves them. Nothing else wires."""
