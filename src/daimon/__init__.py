"""Daimon: sight, touch and hands on a desktop, for an AI assistant."""

__version__ = "0.1.0"
