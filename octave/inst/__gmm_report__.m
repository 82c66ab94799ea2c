## The printout of a result.
