"""Every module, role and playbook, found by looking, and what the tests of their input need to know of each."""
