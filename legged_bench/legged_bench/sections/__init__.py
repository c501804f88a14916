"""The sections of the page of figures: their cases, methods and targets."""
