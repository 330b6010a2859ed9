"""A first look at the collection, on the sandbox."""
