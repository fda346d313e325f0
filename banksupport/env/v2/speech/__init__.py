"""What each sentence of a reply says, whatever call it is said in. Start at `reading.read_reply`."""
