"""The stage in AppKit. See `tests.support.stage` for its protocol. It has not run yet."""
