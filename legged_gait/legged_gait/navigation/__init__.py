"""Going somewhere: routes to a goal, and keeping clear of walls on the way."""
