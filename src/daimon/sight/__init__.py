"""Censored pictures, and the text in them."""
