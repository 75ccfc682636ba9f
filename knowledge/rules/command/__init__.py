"""Rules about the command line and the file that it is written in."""
