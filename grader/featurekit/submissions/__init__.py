"""Whatever was handed in, as text: entries, archives, notebooks and the files among them."""
