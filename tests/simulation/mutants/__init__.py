"""The engine with one step taken out, to show that the simulation notices. Each is a function of `setattr`."""
