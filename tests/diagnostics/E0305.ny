enum Shape { Circle(int radius), Dot }
match Shape.Circle(2) {
   Shape.Circle(width, height) -> print(width, height)
   Shape.Dot -> print("dot")
}
