"""Playing the desks from Python, in this process or on a server."""
