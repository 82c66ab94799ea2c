## A job's options with the core's defaults, so that tests can hold the help to them.
