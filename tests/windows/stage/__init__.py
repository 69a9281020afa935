"""The stage in Win32. It shares no code with the back end, for which it is the oracle."""
