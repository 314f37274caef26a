"""The bridge: a child process that answers actions from a collection file, for --collection."""
