"""Code that runs in the engine's interpreter. It imports nothing else of the doctor's."""
