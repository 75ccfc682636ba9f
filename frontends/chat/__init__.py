"""`doctor chat`: a conversation in the terminal."""
