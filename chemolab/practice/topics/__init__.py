"""The topics. Importing a module lists those in it."""
