//! SHA-256 and SHA-512, judged by `sha2`, at every length around the first blocks and some beyond.

use fastrand::Rng;
use sha2::{Digest, Sha256, Sha512};

use super::{Quiz, hex};

pub fn ask(rng: &mut Rng, quiz: &mut Quiz) {
    let long: Vec<_> = (0..10).map(|_| rng.usize(..20_000)).collect();
    for size in (0..300).chain(long) {
        let data: Vec<_> = (0..size).map(|_| rng.u8(..)).collect();
        let expected = format!("{} {}", hex(Sha256::digest(&data)), hex(Sha512::digest(&data)));
        quiz.expect(&hex(&data), format!("{size} bytes"), expected);
    }
}
