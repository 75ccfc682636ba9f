"""How a model is split across devices, and what it then needs of their memory."""
