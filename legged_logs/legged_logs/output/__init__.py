"""What an analysis is written as: text, a CSV file and an HTML report."""
