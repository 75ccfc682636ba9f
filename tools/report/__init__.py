"""Reading what people paste."""
