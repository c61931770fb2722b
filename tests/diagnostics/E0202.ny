struct Point { int x, int y }
fn show(Piont p) { print(p.x) }
show(Point(1, 2))
