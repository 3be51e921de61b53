"""What an operator does to a whole installation, with the tables' owner's reach."""
