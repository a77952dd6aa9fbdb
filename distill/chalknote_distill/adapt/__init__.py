"""Teaching a bundle a school's own skills, and its own judgement of the default labels."""
