"""Accessibility on Linux, through AT-SPI 2."""

from daimon.backends.linux.atspi.accessibility import Atspi

__all__ = ["Atspi"]
