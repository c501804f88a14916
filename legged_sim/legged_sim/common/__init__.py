"""What the engines share: their interface, the start, sensors, commands and pushes."""
