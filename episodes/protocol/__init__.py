"""How agents reach the play service: HTTP, WebSocket and MCP. These modules only translate."""
