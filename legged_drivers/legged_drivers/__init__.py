"""Drivers of real robots: one node, and a small file for each bus."""
