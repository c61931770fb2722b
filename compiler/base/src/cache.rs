//! What the stages need in order to keep their work for a later build. Only the compiler that wrote
//! these bytes reads them, so they have no version.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

/// A browser has nowhere to keep work. Testing this leaves the code for it out of that build.
pub const IS_AVAILABLE: bool = !cfg!(target_family = "wasm");

pub type Digest = [u8; 32];

pub fn digest(parts: &[&[u8]]) -> Digest {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

#[inline]
pub fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::serialize_with_flavor(value, Appender(bytes))
        .expect("what is kept has lengths that are known beforehand");
}

struct Appender<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            // Most numbers take one byte, which is not worth a call of `memcpy`.
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

pub fn decode<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Option<T> {
    take(&mut bytes)
}

/// Decodes one value from the front of `bytes`.
#[inline]
pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let value;
    (value, *bytes) = postcard::take_from_bytes(bytes).ok()?;
    Some(value)
}

/// Encodes a field of bytes in one piece, and not one by one.
pub mod whole {
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(<[u8]>::to_vec)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Blob(#[serde(with = "whole")] pub Vec<u8>);

/// The results of pure steps, each under a digest of all that went into it. It takes those of an
/// earlier build, and gives those that this one has used or made.
pub struct Memo {
    earlier: Vec<u8>,
    places: FxHashMap<Digest, Range<usize>>,
    reused: Mutex<Vec<Digest>>,
    made: Mutex<Vec<(Digest, Vec<u8>)>>,
}

/// What a [`Memo`] leaves for the next build.
pub struct Remembered {
    /// Absent if so little is new that making it again costs less than saving all of it.
    pub bytes: Option<Vec<u8>>,
    /// How many results came from the earlier build, and how many are new.
    pub reused: usize,
    pub made: usize,
}

impl Memo {
    /// It is saved again once one part in this many is new.
    const WORTH_SAVING: usize = 64;

    pub fn new(earlier: Vec<u8>) -> Self {
        let (mut places, mut rest) = (FxHashMap::default(), &earlier[..]);
        while let Some((key, result)) = take::<(Digest, &[u8])>(&mut rest) {
            let end = earlier.len() - rest.len();
            places.insert(key, end - result.len()..end);
        }
        Self { earlier, places, reused: Mutex::default(), made: Mutex::default() }
    }

    pub fn recall(&self, key: &Digest) -> Option<&[u8]> {
        let result = &self.earlier[self.places.get(key)?.clone()];
        self.reused.lock().unwrap_or_else(PoisonError::into_inner).push(*key);
        Some(result)
    }

    pub fn remember(&self, key: Digest, result: Vec<u8>) {
        self.made.lock().unwrap_or_else(PoisonError::into_inner).push((key, result));
    }

    pub fn finish(self) -> Remembered {
        let reused = self.reused.into_inner().unwrap_or_else(PoisonError::into_inner);
        let made = self.made.into_inner().unwrap_or_else(PoisonError::into_inner);
        let new_bytes: usize = made.iter().map(|(_, result)| result.len()).sum();
        let bytes = (new_bytes * Self::WORTH_SAVING > self.earlier.len()).then(|| {
            let old = reused.iter().map(|key| (key, &self.earlier[self.places[key].clone()]));
            let mut bytes = Vec::with_capacity(self.earlier.len() + new_bytes);
            for (key, result) in old.chain(made.iter().map(|(key, result)| (key, &result[..]))) {
                append(&mut bytes, &(key, result.len()));
                bytes.extend_from_slice(result);
            }
            bytes
        });
        Remembered { bytes, reused: reused.len(), made: made.len() }
    }
}
