"""One module for each source of samples. Each lists entries, and loads heavy libraries only when called."""
