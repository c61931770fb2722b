//! Big integers, judged by `num-bigint`.

use fastrand::Rng;
use num_bigint::{BigInt, Sign};

use super::{Quiz, pick};

const ROUNDS: usize = 400;
/// In limbs of 32 bits. The larger reach the recursive multiplication and division.
const LONGEST: [usize; 8] = [1, 2, 2, 3, 5, 20, 110, 330];

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    let mut expect = |operation: &str, operands: &[&BigInt], expected: String| {
        let operand = |index| operands.get(index).map_or("0".to_owned(), ToString::to_string);
        let question = format!("{operation} {} {} {}", operand(0), operand(1), operand(2));
        quiz.expect(&question, question.clone(), expected);
    };
    for _ in 0..ROUNDS {
        let [a, b] = [(); 2].map(|()| integer(rng, &LONGEST));
        expect("add", &[&a, &b], (&a + &b).to_string());
        expect("subtract", &[&a, &b], (&a - &b).to_string());
        expect("multiply", &[&a, &b], (&a * &b).to_string());
        expect("compare", &[&a, &b], (a.cmp(&b) as i8).to_string());
        expect("bits", &[&a, &b], format!("{} {} {} {}", &a & &b, &a | &b, &a ^ &b, !&a));
        expect("hex", &[&a], format!("{a:x}"));
        if b != BigInt::ZERO {
            // The remainder takes the sign of the divisor.
            expect("divide", &[&a, &b], format!("{} {}", &a / &b, (&a % &b + &b) % &b));
        }
        let count = rng.u32(..200);
        expect("shift", &[&a, &count.into()], format!("{} {}", &a << count, &a >> count));

        let [base, exponent, modulus] = [(); 3].map(|()| integer(rng, &LONGEST[..6]));
        let (exponent, modulus) = (magnitude(&exponent), magnitude(&modulus) + 1);
        let degree = rng.u32(1..9);
        expect("power", &[&base, &degree.into()], base.pow(degree).to_string());
        expect("root", &[&exponent, &degree.into()], exponent.nth_root(degree).to_string());
        let inverse = base.modinv(&modulus).unwrap_or_default() % &modulus;
        expect("inverse", &[&base, &modulus], inverse.to_string());
        let power = base.modpow(&exponent, &modulus);
        expect("power_mod", &[&base, &exponent, &modulus], power.to_string());
    }
}

/// Limbs of all ones or all zeros are where carries and estimates go wrong.
fn integer(rng: &mut Rng, longest: &[usize]) -> BigInt {
    let longest = pick(rng, longest);
    let limbs = (0..rng.usize(..=longest)).map(|_| {
        let any = rng.u32(..);
        pick(rng, &[any, any, any, 0, 1, 1 << 31, u32::MAX, u32::MAX])
    });
    let limbs = limbs.collect();
    BigInt::new(pick(rng, &[Sign::Plus, Sign::Minus]), limbs)
}

fn magnitude(n: &BigInt) -> BigInt {
    n.magnitude().clone().into()
}
