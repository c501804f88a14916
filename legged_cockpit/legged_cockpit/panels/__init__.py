"""What the page's panels show and do."""
