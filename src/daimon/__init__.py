"""Daimon: sight, touch and hands on a desktop, for an AI assistant."""
