"""What is drawn in three dimensions, through viser."""
