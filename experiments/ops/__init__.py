"""The operation table in PyTorch: each group is a module that lists its rows."""
