"""Pure decisions: risk and privacy."""
