"""One marking loop and one store of results, for every front end."""
