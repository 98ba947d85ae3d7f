"""Homework: a roster in, a gradebook out."""
