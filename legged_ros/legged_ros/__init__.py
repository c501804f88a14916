"""What every node shares: parameters, conversions, clocks and QoS."""
