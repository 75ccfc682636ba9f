"""The saves of trainers, which no engine loads. They are read as data, and none of it is run."""
