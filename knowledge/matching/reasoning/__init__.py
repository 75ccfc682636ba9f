"""Works out a cause that no case knows, from the traceback, the command and the prose."""
