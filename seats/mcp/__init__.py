"""A seat as MCP tools, for an agent that would rather call than be called."""
