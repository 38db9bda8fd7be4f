"""Where the experiments' data comes from: installed packages, or the user's files."""
