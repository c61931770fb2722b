use "library.nym"
