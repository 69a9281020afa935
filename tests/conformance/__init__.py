"""One suite for every back end, through an MCP client, with the stage as the oracle."""
