"""A language model that takes on what no rule knows. It reads and proposes; the doctor decides."""
