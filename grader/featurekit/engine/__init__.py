"""The engine: cases, calls, judging and marks. It knows no exercise."""
