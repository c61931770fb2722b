enum Box<T> { Full(T item) }
fn ints(Box<int> _a, Box<int> _b) str { "int" }
fn texts(Box<str> _a, Box<str> _b) str { "str" }
operator Box<int> + Box<int>: str = ints
operator Box<str> + Box<str>: str = texts ;; error: already
