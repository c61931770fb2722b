;; A Sudoku solver, fully typed. Each row, column and box keeps a bit mask of the digits that it
;; has, and the search always fills the cell with the fewest candidates.
use std.core
use std.math.bin (bit_count)

def int ALL_DIGITS = 0b11_1111_1110

struct Board {
   list<int> cells
   list<int> rows
   list<int> columns
   list<int> boxes
}

struct Search { int solutions, int guesses, list<int> first_solution }

fn box_of(int cell) int { cell / 27 * 3 + cell % 9 / 3 }

impl Board {
   fn empty() self { Board([0] * 81, [0] * 9, [0] * 9, [0] * 9) }

   fn candidates(self board, int cell) int {
      def int taken = board.rows[cell / 9] | board.columns[cell % 9] | board.boxes[box_of(cell)]
      ALL_DIGITS & ~taken
   }

   fn toggle(self board, int cell, int digit) {
      "Writes the digit into an empty cell, or takes it out again."
      def int bit = 1 << digit
      board.cells[cell] = board.cells[cell] ^^ digit
      board.rows[cell / 9] = board.rows[cell / 9] ^^ bit
      board.columns[cell % 9] = board.columns[cell % 9] ^^ bit
      board.boxes[box_of(cell)] = board.boxes[box_of(cell)] ^^ bit
   }

   fn tightest_cell(self board) ?int {
      "The empty cell with the fewest candidates, or nil if the board is full."
      mut ?int best = nil
      mut int fewest = 10
      for cell in range(81) {
         if board.cells[cell] != 0 { continue }
         def int options = bit_count(board.candidates(cell))
         if options < fewest {
            best = cell
            fewest = options
         }
         if fewest <= 1 { break }
      }
      best
   }
}

fn parse(str text) Result<Board, str> {
   def str symbols = text.split_words().join()
   if symbols.len != 81 { return err(f"a puzzle has 81 cells, not {symbols.len}") }
   def Board board = Board.empty()
   for symbol, cell in symbols {
      if symbol == "." { continue }
      def int digit = int(symbol)
      if (board.candidates(cell) & (1 << digit)) == 0 {
         return err(f"{symbol} cannot stand in row {cell / 9 + 1}, column {cell % 9 + 1}")
      }
      board.toggle(cell, digit)
   }
   ok(board)
}

;; Stops at two solutions, which is enough to know that a puzzle is ambiguous.
fn explore(Board board, Search search) {
   def ?int cell = board.tightest_cell()
   if cell == nil {
      if search.solutions == 0 { search.first_solution = clone(board.cells) }
      search.solutions += 1
      return
   }
   def int options = board.candidates(cell)
   for digit in 1..9 {
      if (options & (1 << digit)) == 0 || search.solutions >= 2 { continue }
      if bit_count(options) > 1 { search.guesses += 1 }
      board.toggle(cell, digit)
      explore(board, search)
      board.toggle(cell, digit)
   }
}

fn draw(list<int> cells) {
   for row, r in cells.chunk(9) {
      if r == 3 || r == 6 { print("------+-------+------") }
      print(row.chunk(3).map(fn(list part) str { part.join(" ") }).join(" | "))
   }
}

fn solve(str name, str text) {
   print(f"== {name}")
   match parse(text) {
      err(why) -> print(f"not a puzzle: {why}")
      ok(board) -> {
         def Search search = Search(0, 0, [])
         explore(board, search)
         match search.solutions {
            0 -> print("no solution")
            1 -> {
               draw(search.first_solution)
               print(f"{search.guesses} guesses")
            }
            _ -> print("more than one solution")
         }
      }
   }
}

fn main() {
   solve("gentle", "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 7...2...6
                    .6....28. ...419..5 ....8..79")
   solve("fierce", "8........ ..36..... .7..9.2.. .5...7... ....457.. ...1...3.
                    ..1....68 ..85...1. .9....4..")
   solve("nearly blank", "123456789" + "." * 72)
   solve("stuck", "12345678." + "........9" + "." * 63)
   solve("clashing", "7.......7" + "." * 72)
   solve("short", "123")
}
