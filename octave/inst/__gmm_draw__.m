## The lines and points of gmmplot's picture of models.
