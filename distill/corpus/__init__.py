"""The labelled text that the project wrote itself; docs/training.md gives the row formats."""
