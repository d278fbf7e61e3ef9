"""Moodle and Canvas: their bulk downloads in, their grade sheets out."""
