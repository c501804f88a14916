"""Servos that share a serial line: Dynamixel and Feetech."""
