"""What developers run: the sandbox, the demo, the benchmarks and the generator of the manual."""
