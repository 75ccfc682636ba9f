"""Whether a change may be made, and how safe it is."""
