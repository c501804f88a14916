"""Chips on I²C: the PCA9685 and the IMUs."""
