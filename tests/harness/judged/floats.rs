//! Printing, parsing and the elementary functions, judged by Rust's own.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Quiz, pick, require};

const ROUNDS: usize = 3000;

/// A function, the binary exponents of its arguments, and how many floats apart the results may be.
/// Each side may be off by one, and the C library's `log10` by two.
type Function<F> = (&'static str, F, RangeInclusive<i32>, u64);
type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const ALL: RangeInclusive<i32> = -1023..=1023;
const UNARY: [Function<Unary>; 11] = [
    ("sqrt", f64::sqrt, ALL, 0),
    ("exp", f64::exp, -60..=10, 1),
    ("log", f64::ln, ALL, 1),
    ("log2", f64::log2, ALL, 1),
    ("log10", f64::log10, ALL, 2),
    ("sin", f64::sin, ALL, 1),
    ("cos", f64::cos, ALL, 1),
    ("tan", f64::tan, ALL, 1),
    ("asin", f64::asin, -60..=-1, 1),
    ("acos", f64::acos, -60..=-1, 1),
    ("atan", f64::atan, ALL, 1),
];
const BINARY: [Function<Binary>; 3] =
    [("pow", f64::powf, -8..=8, 1), ("atan2", f64::atan2, ALL, 1), ("fmod", |a, b| a % b, ALL, 0)];

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    for _ in 0..ROUNDS {
        ask_to_print(float(rng, &ALL), quiz);
        for text in [decimal(rng), format!("{:e}", float(rng, &ALL)), near_a_tie(rng)] {
            let expected = bits(text.parse().unwrap()).to_string();
            quiz.expect(&format!("parse {text}"), format!("parse {text}"), expected);
        }
        for (name, function, exponents, slack) in UNARY {
            let x = float(rng, &exponents);
            ask_to_compute(quiz, name, &[x], function(x), slack);
        }
        for (name, function, exponents, slack) in BINARY {
            let [x, y] = [(); 2].map(|()| float(rng, &exponents));
            ask_to_compute(quiz, name, &[x, y], function(x, y), slack);
        }
    }
}

fn ask_to_print(x: f64, quiz: &mut Quiz) {
    let fixed = format!("{x:.0} {x:.3} {x:.20}");
    quiz.expect(&format!("fixed {}", bits(x)), format!("{x:e} with fixed digits"), fixed);
    quiz.judge(&format!("print {}", bits(x)), format!("print {x:e}"), move |answer| {
        // Where two shortest forms are equally near, Rust takes the greater and we the even one.
        let shortest = significant_digits(&format!("{x:e}"));
        let nearest = significant_digits(&format!("{x:.*e}", shortest.len().saturating_sub(1)));
        let reads_back = answer.parse().is_ok_and(|read| bits(read) == bits(x));
        let is_shortest = [shortest, nearest].contains(&significant_digits(answer));
        require(reads_back && is_shortest, &format!("{x:e}"))
    });
}

fn significant_digits(text: &str) -> String {
    let digits = text.chars().take_while(|&it| it != 'e').filter(char::is_ascii_digit);
    digits.collect::<String>().trim_matches('0').to_owned()
}

fn ask_to_compute(quiz: &mut Quiz, name: &str, operands: &[f64], expected: f64, slack: u64) {
    let words: Vec<_> = operands.iter().map(|&x| bits(x).to_string()).collect();
    let question = format!("{name} {}", words.join(" "));
    quiz.judge(&question, format!("{name} of {operands:?}"), move |answer| {
        let is_near = answer.parse::<i64>().is_ok_and(|found| {
            let are_nan = expected.is_nan() && f64::from_bits(found.cast_unsigned()).is_nan();
            are_nan || found.abs_diff(bits(expected)) <= slack
        });
        require(is_near, &format!("{}, which is {expected:e}", bits(expected)))
    });
}

fn bits(x: f64) -> i64 {
    x.to_bits().cast_signed()
}

/// Half of them are of a moderate size, and some have few bits.
fn float(rng: &mut Rng, exponents: &RangeInclusive<i32>) -> f64 {
    let moderate = rng.i32(-4..=12).clamp(*exponents.start(), *exponents.end());
    let exponent = if rng.bool() { moderate } else { rng.i32(exponents.clone()) };
    let zeros = if rng.u8(..4) == 0 { rng.u32(..=52) } else { 0 };
    let fraction = rng.u64(..1 << 52) >> zeros << zeros;
    let magnitude = f64::from_bits(((exponent + 1023) as u64) << 52 | fraction);
    pick(rng, &[magnitude, magnitude, -magnitude])
}

fn decimal(rng: &mut Rng) -> String {
    let longest = pick(rng, &[3, 9, 30]);
    let mut digits = || (0..rng.usize(1..=longest)).map(|_| rng.digit(10)).collect::<String>();
    let (whole, fraction) = (digits(), digits());
    let reach = pick(rng, &[20, 350]);
    format!("{whole}.{fraction}e{}", rng.i32(-reach..=reach))
}

/// An integer halfway between two floats, or just beside that.
fn near_a_tie(rng: &mut Rng) -> String {
    let tie = u128::from(rng.u64(1 << 53..1 << 54) | 1) << rng.u32(..70);
    match rng.u8(..3) {
        0 => tie.to_string(),
        1 => format!("{tie}.{}1", "0".repeat(rng.usize(..900))),
        _ => format!("{}.{}", tie - 1, "9".repeat(rng.usize(1..900))),
    }
}
