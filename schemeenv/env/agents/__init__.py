"""Built-in agents. They see observations only, never a persona."""
