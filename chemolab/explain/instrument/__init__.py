"""Networks in the instrument."""
