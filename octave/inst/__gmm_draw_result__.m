## The picture of a comparison or a test.
