"""The living rulebook: the prose in order, with the tables, diagrams and examples of each passage."""
