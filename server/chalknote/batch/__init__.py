"""A whole file of goals or questions: judging its items, and what is given back."""
