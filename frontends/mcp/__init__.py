"""`doctor mcp`: the doctor as a tool of a coding agent."""
