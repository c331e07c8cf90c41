"""The operation table in PyTorch: importing a group's module prints its rows."""
