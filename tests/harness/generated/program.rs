//! Writes a random program that ends, and has one meaning. Most of it is loops over lists.
//!
//! Each function takes lists of ints `a` and `b`, lists of floats `x` and `y`, small ints `n` and
//! `m`, an int `k` that is often near an end of the range, a `step` that is not 0, and a float `s`.

use crate::random::Random;

const PRELUDE: &str = include_str!("prelude.ny");
const TYPED: &str =
    "list<int> a, list<int> b, list<f64> x, list<f64> y, int n, int m, int k, int step, f64 s";
const UNTYPED: &str = "a, b, x, y, n, m, k, step, s";
const ARGUMENTS: &str = "ints, more_ints, floats, more_floats, below(14) - 1, below(7) - 2, \
    EXTREMES[below(EXTREMES.len)], STEPS[below(STEPS.len)], some_float()";

/// In a template, `$` and a letter stand for something random: see [`Writer::expand`].
type Templates = &'static [&'static str];

const INT_LEAVES: Templates =
    &["$A[$X]", "$A[$X]", "$A[$X]", "$V", "$C", "$C", "$K", "$K", "n", "m", "k"];
const INTS: Templates = &[
    "($I + $I)",
    "($I + $I)",
    "($I - $I)",
    "($I * $K)",
    "($I * $C)",
    "($I * k)",
    "($I & $I)",
    "($I | $I)",
    "($I ^^ $I)",
    "($I >> $S)",
    "(($I + m) << $S)",
    "($C % 3)",
    "($C / 4)",
    "(0 - $I)",
    "($T ? $I : $I)",
];
const RICH_INTS: Templates = &[
    "($I / $I)",
    "($I % $I)",
    "($I % 7)",
    "min($I, $I)",
    "abs($I)",
    "$A.len",
    "shared",
    "p.u",
    "q.u",
    "size_of(shape)",
    "down$N($C & 127, $I)",
    "down$N(200, $I)",
    "rows[m][$X]",
    "rows[$C & 1][$X]",
    "rows[m].len",
    "text.byte_at($X)",
    "data[$X]",
];
/// Without types, a product of two variables could double in length in each pass.
const TYPED_INTS: Templates =
    &["($I * $I)", "int($F)", "int(u8($I))", "int(i32($I))", "(($I + m) << $I)", "load64_i($P)"];
const FLOAT_LEAVES: Templates = &["$B[$X]", "$B[$X]", "$B[$X]", "$W", "s", "0.1", "(-3.0)", "1e16"];
const FLOATS: Templates = &[
    "($F + $F)",
    "($F - $F)",
    "($F * s)",
    "($F * 1.5)",
    "($F / 3.0)",
    "($F + $I)",
    "(-$F)",
    "f64($I)",
    "($T ? $F : $F)",
];
const RICH_FLOATS: Templates = &["($F / $F)", "abs($F)", "max($F, $F)", "p.w", "q.w"];
const TYPED_FLOATS: Templates = &["($F * $F)", "f64(f32($F))"];
const TESTS: Templates =
    &["$I < $I", "$I >= $I", "$I == $I", "$C < $K", "$C != n", "$F < $F", "$F >= $F", "$F != $F"];
const INDICES: Templates = &["$C + 1", "$C + 2", "$C - 1", "$C + m"];
const FIXED_INDICES: Templates = &["0", "3", "m"];
const RICH_INDICES: Templates =
    &["$C * 2", "$C * m", "$C * step", "n - $C", "-1 - $C", "$C + k", "$C + $C", "$V & 7"];
const CONSTANTS: Templates = &["0", "1", "2", "3", "7", "(-1)", "10", "255", "LARGE"];

const SIMPLE: Templates = &[
    "$A[$X] = $I",
    "$A[$X] = $I",
    "$A[$X] += $I",
    "$B[$X] = $F",
    "$B[$X] = $F",
    "$B[$X] += $F",
    "$V += $I",
    "t = t ^^ $I",
    "u = u & $I",
    "$V = $I",
    "$V += $K",
    "$W += $F",
    "$W = $F",
    "t, u = u, t",
    "twin += 1\n$A[$X] = twin - $C",
    "$B[$X] = $F / $F",
    "$W += sqrt($F) / $B[$X]",
    "$A[$X] = $D",
    "if $T { break }",
    "if $T { $V = $I }",
    "if $T { $W = $F } else { $W = $F }",
];
const NEIGHBOURS: Templates = &[
    "x[0] = $B[0] * s + $B[2]\nx[1] = $B[1] * s + $B[3]",
    "b[$C] = a[$C] + $K\nb[$C + 1] = a[$C + 1] + $K",
    "x[$C] = $B[$C] * $B[$C + 2]\nx[$C + 1] = $B[$C + 1] * $B[$C + 3]\nx[$X] = $F",
    "if true {\ndef l, r = y[$C] * y[$C + 2], y[$C + 1] * y[$C + 3]\nx[$C] = l\nx[$C + 1] = r\nx[$X] = s\n}",
    "a[1] = $A[0] ^^ $A[2]\na[2] = $A[1] ^^ $A[3]",
];
const TYPED_SIMPLE: Templates =
    &["store64_i(RAW, $I, $O)", "store64_i(RAW, load64_i($P) + 1, $O)", "store8(RAW, $I, $O)"];
const RICH: Templates = &[
    "if $T {\n$L\n} else {\n$L\n}",
    "if $T {\n$L\n}",
    "if $T { return [$I, $F] }",
    "if $T { a, b = b, a }",
    "if $T { panic($I) }",
    "if a.len < 16 { a.append($I) }",
    "if $T && y.len > 0 { y.pop() }",
    "if $T { b = [$I, 1, 2, 3, 4, 5, 6, 7, 8, 9] }",
    "shared += $I",
    "rows[m][$X] = $I",
    "rows[$C & 1][$X] += $I",
    "if $T { rows[m] = $A }",
    "data[$X] = $I",
    "if !is_int(odd) { break }\n$V += $A[m]\nif true {\ndef int w = odd\n$V += w * $A[$X]\n}",
    "if maybe == nil { break }\n$V += $A[m]\n$V += maybe.u",
    "if k < 0 || k > 9 { $J }\n$V += $A[m]\n$V += load8(RAW, k)",
    "p = Point($I, $F, $I)",
    "q = Point(q.u + $I, p.w, [$F])",
    "p.u += $I",
    "q.w = $F",
    "p.extra = $F",
    "if $T { q = p }",
    "p, q = q, p",
    "if true {\ndef r = Point($I, $F, nil)\nif $T { r.u = $I }\n$V += r.u\n$W += r.w\n}",
    "shape = $T ? Dot($I) : Line($I, $F)",
    "if $T { shape = Blank }",
    "match shape {\nDot(d) -> { $V += d }\nLine(_, e) -> { $W += e }\nBlank -> { $V += 1 }\n}",
    "$V = apply(fn(v) { v + $I }, $I)",
    "if true {\nmut own = $I\ndef tick = fn() {\nown += $C\nown\n}\n$V = tick() - tick() + tick()\n}",
    "if true {\ndef [first, second] = ($I, $F)\n$V += first\n$W += second\n}",
];
const GUARDED: Templates =
    &["try {\n$L\n} catch _ { $V += 1 }", "if true {\ndefer { shared += $V }\n$L\n}"];
/// `#` is the loop.
const AROUND_LOOPS: Templates = &[
    "#",
    "try {\n#\n} catch e { print(e, t, g, a) }",
    "try {\n#\n} catch _ { u += t }",
    "defer { print(t, u, g, h) }\n#",
];
const UNTYPED_RICH: Templates = &["$W = $I", "if $T { $A[$X] = $F }", "if $T { $V = 0.5 }"];

/// `#` is the counter.
const LOOPS: Templates = &[
    "for(mut # = 0 # < n ++#){",
    "for(mut # = 0 # < n ++#){",
    "for(mut # = 0 # < a.len ++#){",
    "for(mut # = 1 # < x.len - 2 ++#){",
    "for(mut # = 1 # <= n ++#){",
    "for(mut # = 2 # < 9 ++#){",
    "for # in 1..n {",
];
const OTHER_LOOPS: Templates = &[
    "for(mut # = 0 # < 3 ++#){",
    "for(mut # = -2 # <= 8 # += 2){",
    "for(mut # = 0 # != 6 ++#){",
    "for(mut # = n # > 0 --#){",
    "for(mut # = b.len - 1 # >= 0 # -= 1){",
    "for item#, # in b {\n$V += item#",
];
/// These may wrap, or miss their end. An index that is then out of range stops them.
const WILD_LOOPS: Templates = &[
    "for(mut far# = k far# < k + n ++far#){\ndef # = far# - k\n$V += a[#]",
    "for(mut far# = k - n far# <= k ++far#){\ndef # = k - far#\n$V += a[#]",
    "for(mut far# = k - n far# < k far# += 3){\ndef # = far# - k + n\n$V += a[#]",
    "for(mut far# = k + n far# >= k far# -= 2){\ndef # = far# - k\n$V += a[#]",
    "for(mut # = 0 # < k # += step){\n$V += a[#]",
    "for(mut # = 0 # < n # += step){\n$V += a[#]",
    "for(mut # = 0 # != n ++#){\n$V += a[#]",
    "for(mut # = n # != 0 --#){\n$V += a[#]",
];

pub fn generate(seed: u64, functions: usize) -> String {
    let mut writer = Writer { random: Random::new(seed), ..Writer::default() };
    let functions: Vec<_> = (0..functions).map(|number| writer.function(number)).collect();
    format!("{PRELUDE}\n{}", functions.join("\n"))
}

#[derive(Default)]
struct Writer {
    random: Random,
    number: usize,
    is_typed: bool,
    /// Whether the function may have more than the loops that can be vectorized.
    is_rich: bool,
    may_catch: bool,
    /// Of the loops around the statement that is being written.
    counters: Vec<String>,
    statement_depth: usize,
    expression_depth: usize,
}

impl Writer {
    fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.random.one_in(odds)
    }

    fn function(&mut self, number: usize) -> String {
        (self.number, self.is_typed, self.is_rich) = (number, !self.one_in(3), self.one_in(2));
        self.may_catch = self.one_in(4);
        let (parameters, int, float) =
            if self.is_typed { (TYPED, "int ", "f64 ") } else { (UNTYPED, "", "") };
        let mut lines = Vec::new();
        if self.is_rich {
            let recursion = self.one_of(&[
                "down$N(n - 1, v + n)",
                "n + down$N(n - 1, v)",
                "down$N(n - 1, v ^^ n) * 3",
                "v - down$N(n - 1, v + 1)",
                "(n % 3 == 0 ? n ^^ down$N(n - 1, v) : v + down$N(n - 2, v))",
            ]);
            let signature = format!("down{number}({int}n, {int}v) {int}");
            lines.push(format!("fn {signature}{{ n <= 0 ? v : {recursion} }}"));
        }
        lines.push(format!("fn w{number}({parameters}) {{"));
        lines.push(format!("mut {int}t = 1\nmut {int}u = m\nmut {float}g = 0.5\nmut {float}h = s"));
        lines.push(format!("mut {int}twin = 0"));
        if self.is_rich {
            lines.push("mut p = Point(n, 1.0, nil)\nmut q = Point(2, 0.25, s)".into());
            let rows = if self.is_typed { "list<list<int>> " } else { "" };
            lines.push(format!("def {rows}rows = [a, b, a]\ndef bytes data = some_bytes()"));
            lines.push("def str text = some_text()\ndef any odd = some_value()".into());
            lines.push("def ?Point maybe = some_point()".into());
            lines.push("mut Shape shape = Dot(n)".into());
        }
        for _ in 0..=self.below(2) {
            let around = if self.may_catch { self.one_of(AROUND_LOOPS) } else { "#".to_owned() };
            lines.push(around.replace('#', &self.a_loop()));
        }
        let results: Templates =
            &["", ", p.u, q.w, size_of(shape)", ", p.extra", ", q, shape, data"];
        let more = if self.is_rich { self.one_of(results) } else { String::new() };
        lines.push(format!("return [t, u, g, h{more}]\n}}"));
        lines.push(format!(
            "try_out(\"w{number}\", w{number}, fn() {{ w{number}({ARGUMENTS}) }})\n"
        ));
        lines.join("\n")
    }

    fn a_loop(&mut self) -> String {
        let counter = format!("i{}", self.counters.len());
        let forms = [LOOPS, LOOPS, LOOPS, OTHER_LOOPS, WILD_LOOPS][self.below(5)];
        let head = self.one_of(forms).replace('#', &counter);
        self.counters.push(counter);
        let jump = match self.is_rich && self.one_in(4) {
            true => self.one_of(&["if $T { break }\n", "if $T { continue }\n"]),
            false => String::new(),
        };
        let body = self.statements();
        self.counters.pop();
        format!("{head}\n{jump}{body}\n}}")
    }

    fn statements(&mut self) -> String {
        self.statement_depth += 1;
        let count = 1 + self.below(if self.is_rich { 3 } else { 2 });
        let statements: Vec<_> = (0..count).map(|_| self.statement()).collect();
        self.statement_depth -= 1;
        statements.join("\n")
    }

    fn statement(&mut self) -> String {
        let may_nest = self.statement_depth < 3;
        let templates = match () {
            () if may_nest && self.counters.len() < 2 && self.one_in(8) => return self.a_loop(),
            () if may_nest && self.may_catch && self.one_in(5) => GUARDED,
            () if may_nest && self.is_rich && self.one_in(2) => RICH,
            () if !self.is_typed && self.is_rich && self.one_in(8) => UNTYPED_RICH,
            () if self.is_typed && self.one_in(10) => TYPED_SIMPLE,
            () if self.one_in(10) => NEIGHBOURS,
            () => SIMPLE,
        };
        self.one_of(templates)
    }

    fn expression(&mut self, [leaves, plain, rich, typed]: [Templates; 4]) -> String {
        let templates = match () {
            () if self.expression_depth >= 2 || self.one_in(2) => leaves,
            () if self.is_rich && self.one_in(3) => rich,
            () if self.is_typed && self.one_in(5) => typed,
            () => plain,
        };
        self.expression_depth += 1;
        let text = self.one_of(templates);
        self.expression_depth -= 1;
        text
    }

    fn one_of(&mut self, templates: Templates) -> String {
        let mut pieces = templates[self.below(templates.len())].split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (letter, rest) in pieces.map(|piece| piece.split_at(1)) {
            text += &self.expand(letter);
            text += rest;
        }
        text
    }

    fn expand(&mut self, letter: &str) -> String {
        match letter {
            "A" => self.one_of(&["a", "b"]),
            "B" => self.one_of(&["x", "y"]),
            "C" => {
                let outward = usize::from(self.counters.len() > 1 && self.one_in(4));
                self.counters[self.counters.len() - 1 - outward].clone()
            }
            "D" => {
                let term = self.one_of(&["($A[$C] > m ? $A[$C] - $K : 0)", "$I"]);
                format!("{term} {} {term}", self.one_of(&["-", "^^"]))
            }
            "F" => self.expression([FLOAT_LEAVES, FLOATS, RICH_FLOATS, TYPED_FLOATS]),
            "I" => self.expression([INT_LEAVES, INTS, RICH_INTS, TYPED_INTS]),
            "J" => self.one_of(&["break", "panic(k)"]),
            "K" => self.one_of(CONSTANTS),
            "L" => self.statements(),
            "N" => self.number.to_string(),
            "O" => self.one_of(&["512 + $C * 8", "520 + $C * 8", "508 + $C * 8", "$C * 8 + 256"]),
            "P" => self.one_of(&["RAW, $O"]),
            "S" => self.one_of(&["1", "3", "31", "62"]),
            "T" => self.one_of(TESTS),
            "V" => self.one_of(&["t", "u"]),
            "W" => self.one_of(&["g", "h"]),
            "X" if self.one_in(2) => self.expand("C"),
            "X" if self.is_rich && self.one_in(2) => self.one_of(RICH_INDICES),
            "X" if self.one_in(8) => self.one_of(FIXED_INDICES),
            "X" => self.one_of(INDICES),
            _ => panic!("no template has ${letter}"),
        }
    }
}
