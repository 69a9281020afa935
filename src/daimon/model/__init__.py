"""The values, and the few helpers, that every layer shares."""
