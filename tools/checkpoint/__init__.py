"""Reading a checkpoint without running any of it."""
