"""`casework`: the bank desk with tools, a handbook and exact grading."""
