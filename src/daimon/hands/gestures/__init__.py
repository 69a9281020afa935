"""Each gesture gives the runner its steps: where to aim, what that would do, and what must follow."""
