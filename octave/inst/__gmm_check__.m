## Checks a model for a function written in Octave, and gives it with a Sigma per component.
