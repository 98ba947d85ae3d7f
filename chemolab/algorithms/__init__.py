"""The textbook: each method written once, recording its steps."""
