## The text of a model's file.
