trait Priced { fn price(any item) int }
struct Tea { int grams }
impl Priced for Tea {
   fn weight(self tea) int { tea.grams }
}
