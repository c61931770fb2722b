;; The opaque values that the library hands out. They are here so that their names are not exported.

struct builder {
   rt.Text _buffer,
   fn _text(self b) str { f"<builder {rt.text_size(b._buffer)}>" }
}

struct generator {
   u32 _low,
   u32 _high,
   fn _text(self g) str { "<generator>" }
}

struct timer {
   int _start,
   fn _text(self t) str { "<timer>" }
}

struct thread {
   any _spawned,
   fn _text(self t) str { "<thread>" }
}

struct mutex {
   bool _locked,
   fn _text(self m) str { "<mutex>" }
}
