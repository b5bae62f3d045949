"""What strategies compete at. Each task is a package behind the interface in `base`."""
