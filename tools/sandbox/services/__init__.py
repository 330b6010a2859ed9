"""What runs inside the services' own virtual environment. There this directory is on the path, as top-level modules."""
