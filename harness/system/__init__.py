"""The operating system: files, the terminal, cores and memory."""
