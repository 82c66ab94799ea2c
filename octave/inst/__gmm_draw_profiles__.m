## The picture of a model's profiles.
