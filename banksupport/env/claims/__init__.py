"""What a reply states, as opposed to the acts it performs: figures, merchants, disclosures and answers."""
