"""From the state and the plan to joint commands."""
