"""What the expert tasks share: a handbook, typed tools, exact grading, levels and languages."""
