//! `nytrix_value`, to and from a [`Value`].

use std::ffi::c_int;
use std::ptr;

use compiler::Value;

use crate::foreign::{Text, slice};

const NIL: i32 = 0;
const BOOL: i32 = 1;
const INT: i32 = 2;
const FLOAT: i32 = 3;
const STR: i32 = 4;
const BYTES: i32 = 5;
const BIGINT: i32 = 6;
const LIST: i32 = 7;
const TUPLE: i32 = 8;
const SET: i32 = 9;
const DICT: i32 = 10;
const RANGE: i32 = 11;
const OK: i32 = 12;
const ERR: i32 = 13;
const RECORD: i32 = 14;

/// As deep as a module takes. A value of C's may also hold itself.
const DEEPEST: usize = 100;

/// Its pointers are C's, or lead into a [`Storage`].
#[derive(Clone, Copy)]
#[repr(C)]
pub struct CValue {
    kind: i32,
    integer: i64,
    real: f64,
    text: *const u8,
    size: usize,
    items: *const CValue,
    count: usize,
}

impl CValue {
    pub const NIL: Self = Self {
        kind: NIL,
        integer: 0,
        real: 0.0,
        text: ptr::null(),
        size: 0,
        items: ptr::null(),
        count: 0,
    };

    /// `name` is what an error calls it.
    pub fn read(&self, name: &str) -> Result<Value, String> {
        self.read_at(0).map_err(|problem| format!("`{name}` is not a value: {problem}"))
    }

    fn read_at(&self, depth: usize) -> Result<Value, String> {
        // SAFETY: for the kinds that call this, the header has `text` lead to `size` bytes.
        let bytes = || unsafe { slice(self.text, self.size, "its text") }.map(<[u8]>::to_vec);
        let text = || String::from_utf8(bytes()?).map_err(|_| "its text is not UTF-8".to_owned());
        let items = || self.read_items(depth + 1);
        Ok(match (self.kind, self.count) {
            (NIL, _) => Value::Nil,
            (BOOL, _) => Value::Bool(self.integer != 0),
            (INT, _) => Value::Int(self.integer),
            (FLOAT, _) => Value::Float(self.real),
            (STR, _) => Value::Str(text()?),
            (BYTES, _) => Value::Bytes(bytes()?),
            (BIGINT, _) => Value::Bigint(text()?),
            (LIST, _) => Value::List(items()?),
            (TUPLE, _) => Value::Tuple(items()?),
            (SET, _) => Value::Set(items()?),
            (DICT, count) if count % 2 == 0 => {
                let mut items = items()?.into_iter();
                Value::Dict(std::iter::from_fn(|| items.next().zip(items.next())).collect())
            }
            (RANGE, _)
                if let [Value::Int(start), Value::Int(stop), Value::Int(step)] = items()?[..] =>
            {
                Value::Range { start, stop, step }
            }
            (OK, 1) => Value::Ok(items()?.remove(0).into()),
            (ERR, 1) => Value::Err(items()?.remove(0).into()),
            (RECORD, _) => Value::Record { name: text()?, fields: items()? },
            (DICT | RANGE | OK | ERR, _) => return Err("its items do not suit its kind".to_owned()),
            (kind, _) => return Err(format!("there is no kind {kind}")),
        })
    }

    fn read_items(&self, depth: usize) -> Result<Vec<Value>, String> {
        if depth > DEEPEST {
            return Err(format!("it is nested more than {DEEPEST} deep"));
        }
        // SAFETY: for the kinds that call this, the header has `items` lead to `count` values.
        let items = unsafe { slice(self.items, self.count, "its list of items") }?;
        items.iter().map(|item| item.read_at(depth)).collect()
    }
}

/// Holds what the values that C is given refer to.
#[derive(Default)]
pub struct Storage {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<CValue>>,
}

impl Storage {
    pub fn lend(&mut self, value: &Value) -> CValue {
        match value {
            &Value::Bool(truth) => nytrix_bool(truth.into()),
            &Value::Int(whole) => nytrix_int(whole),
            &Value::Float(real) => nytrix_float(real),
            Value::Str(text) => self.text(STR, text.as_bytes()),
            Value::Bytes(bytes) => self.text(BYTES, bytes),
            Value::Bigint(digits) => self.text(BIGINT, digits.as_bytes()),
            Value::List(items) => self.items(LIST, items),
            Value::Tuple(items) => self.items(TUPLE, items),
            Value::Set(items) => self.items(SET, items),
            Value::Dict(entries) => {
                self.items(DICT, entries.iter().flat_map(|(key, item)| [key, item]))
            }
            &Value::Range { start, stop, step } => {
                self.items(RANGE, &[start, stop, step].map(Value::Int))
            }
            Value::Ok(payload) => self.items(OK, [&**payload]),
            Value::Err(payload) => self.items(ERR, [&**payload]),
            Value::Record { name, fields } => {
                let CValue { text, size, .. } = self.text(RECORD, name.as_bytes());
                CValue { text, size, ..self.items(RECORD, fields) }
            }
            _ => CValue::NIL,
        }
    }

    fn text(&mut self, kind: i32, bytes: &[u8]) -> CValue {
        let copy = [bytes, b"\0"].concat();
        let value = CValue { kind, text: copy.as_ptr(), size: bytes.len(), ..CValue::NIL };
        self.texts.push(copy);
        value
    }

    fn items<'v>(&mut self, kind: i32, items: impl IntoIterator<Item = &'v Value>) -> CValue {
        let list: Vec<_> = items.into_iter().map(|item| self.lend(item)).collect();
        let value = CValue { kind, items: list.as_ptr(), count: list.len(), ..CValue::NIL };
        self.lists.push(list);
        value
    }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_bool(truth: c_int) -> CValue {
    CValue { kind: BOOL, integer: (truth != 0).into(), ..CValue::NIL }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_int(integer: i64) -> CValue {
    CValue { kind: INT, integer, ..CValue::NIL }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_float(real: f64) -> CValue {
    CValue { kind: FLOAT, real, ..CValue::NIL }
}

#[unsafe(no_mangle)]
extern "C" fn nytrix_str(text: Text) -> CValue {
    let bytes = text.as_c_str().map(|text| text.to_bytes());
    bytes.map_or(CValue::NIL, |it| CValue {
        kind: STR,
        text: it.as_ptr(),
        size: it.len(),
        ..CValue::NIL
    })
}
