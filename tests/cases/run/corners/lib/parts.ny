enum Part { Bolt(int size), Nut }
trait Named { fn label(any x) str }
impl Named for Part { fn label(self p) str { f"<{p}>" } }
