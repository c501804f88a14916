"""Everything that only measures, or draws for the manual."""
