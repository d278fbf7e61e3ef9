"""Leak laws for any pipeline on any table. Each ends in a proof, a pass, or "could not check"."""
