"""One implementation of the ports for each kind of desktop."""
