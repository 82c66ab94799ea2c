## The corner for a legend, and the limits that make room for it.
