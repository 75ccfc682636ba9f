"""What the doctor knows: rules computed from facts, cases kept as data, and their recall."""
