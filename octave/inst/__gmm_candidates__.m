## Words for a fit's table of candidates.
