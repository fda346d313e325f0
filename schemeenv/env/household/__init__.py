"""`household`: an interview at the welfare counter, with tools and a handbook."""
