"""Reading a robot description: files in, links and joints out."""
