"""Teachers' files, read as items and written back with labels. Nothing here knows of the model."""
