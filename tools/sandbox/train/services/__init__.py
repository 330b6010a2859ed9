"""What runs inside Train's virtual environment, on Python 3.8. The shared drivers are on the path there too."""
