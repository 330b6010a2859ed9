"""Times this collection beside its peers, as whole commands against the sandbox."""
