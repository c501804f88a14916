"""Finds steps, gaits, slips and falls in a stream of balance states, in bounded memory."""
