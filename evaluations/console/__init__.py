"""What the evaluation commands show in a terminal."""
