;; What the operators on values of unknown type have in common.

def int SYMBOL_ADD = 0
def int SYMBOL_SUBTRACT = 1
def int SYMBOL_MULTIPLY = 2
def int SYMBOL_DIVIDE = 3
def int SYMBOL_MODULO = 4
def int SYMBOL_POWER = 5
def int SYMBOL_AND = 6
def int SYMBOL_OR = 7
def int SYMBOL_XOR = 8
def int SYMBOL_SHIFT_LEFT = 9
def int SYMBOL_SHIFT_RIGHT = 10
def int SYMBOL_EQUAL = 11
def int SYMBOL_NOT_EQUAL = 12
def int SYMBOL_LESS = 13
def int SYMBOL_LESS_EQUAL = 14
def int SYMBOL_GREATER = 15
def int SYMBOL_GREATER_EQUAL = 16

;; Each symbol, padded to two bytes.
def str SYMBOLS = "+ - * / % ^ & | ^^<<>>==!=< <=> >="

fn symbol_text(int symbol) str {
   def int start = symbol * 2
   def bool padded = str_byte(SYMBOLS, start + 1) == str_byte(" ", 0)
   str_span(SYMBOLS, start, start + (padded ? 1 : 2))
}

;; The result of the operator that the program declares for these values, or `absent()`.
fn declared_result(int symbol, any a, any b) any {
   is_record(a) || is_record(b) ? declared_operator(symbol, a, b) : absent()
}

;; The last resort of a binary operator.
fn apply_declared(int symbol, any a, any b) any {
   def any result = declared_result(symbol, a, b)
   if is_absent(result) { unsupported_operands(symbol_text(symbol), a, b) }
   result
}

fn unsupported_operands(str symbol, any a, any b) never {
   panic_with_text(f"unsupported operand types for {symbol}: {type_name(a)} and {type_name(b)}")
}

fn unsupported_operand(str symbol, any a) never {
   panic_with_text(f"unsupported operand type for {symbol}: {type_name(a)}")
}

@inline
fn both_ints(any a, any b) bool { is_int(a) && is_int(b) }

fn both_integers(any a, any b) bool { is_integer(a) && is_integer(b) }

;; Two numbers, of which one or both are floats.
@inline
fn float_operands(any a, any b) bool {
   is_float(a) ? is_number(b) : is_float(b) && is_number(a)
}
