## The model in a parsed file.
