"""Gazebo Sim as a second engine. It runs its own stock systems, and is stepped tick by tick."""
