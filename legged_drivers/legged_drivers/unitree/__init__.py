"""What Unitree's robots say and are told, without the transport."""
