## The picture of a fit's candidates.
