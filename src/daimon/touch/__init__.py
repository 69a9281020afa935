"""Windows and the accessibility tree, with what is protected left out."""
