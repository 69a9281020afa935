"""Judges what an action would do, from what is observed."""
