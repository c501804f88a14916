"""A plan as motion: of the body, the feet and the joints."""
