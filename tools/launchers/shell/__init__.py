"""Shell scripts, wrapper programs and systemd units."""
