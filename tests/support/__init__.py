"""What the tests share: desktops, the stage, the person and an MCP client."""
