"""Capture and input through the protocols of wlroots, and windows through sway."""
