"""The one chain that every action takes."""
