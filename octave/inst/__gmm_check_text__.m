## Checks the bytes of a model's file, and gives the number that come before its JSON.
