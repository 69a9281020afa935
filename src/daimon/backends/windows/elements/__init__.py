"""The sources of elements: UI Automation, Active Accessibility and the standard controls' messages."""
