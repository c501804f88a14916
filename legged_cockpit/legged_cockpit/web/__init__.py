"""The server: who may come in, what is served, and what a page may ask."""
