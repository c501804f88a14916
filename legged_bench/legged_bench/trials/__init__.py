"""Single runs, and what is read off them."""
