"""Capture and input through the RemoteDesktop and ScreenCast portals."""
