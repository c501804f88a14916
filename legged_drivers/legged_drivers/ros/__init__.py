"""The `driver` node, and the bus that is itself DDS."""
