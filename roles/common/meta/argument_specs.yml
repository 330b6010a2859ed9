---
# No entry point is listed, since each would add a validation task to every host of every role.
argument_specs: {}
