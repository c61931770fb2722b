//! What a module tells its host of itself, as `docs/wasm-interface.md` describes it. Types and
//! values are held as JSON; only what specialization changes has a structure.

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub functions: Vec<Signature>,
    pub formula: Option<Signature>,
    /// The members `host` and `records`, each after a comma. Empty if nothing is exported.
    pub tables: String,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Slot>,
    /// The bindings that specialization has given a value.
    pub constants: Vec<Slot>,
    pub result: String,
}

/// A parameter, a field or a constant.
#[derive(Clone, Debug)]
pub struct Slot {
    pub name: String,
    pub ty: String,
    /// The type as a program spells it.
    pub spelling: String,
    /// A constant's encoding, in hexadecimal.
    pub value: String,
}

impl Description {
    /// The members that the module's section has besides those of every module, each after a comma.
    pub fn members(&self) -> String {
        if self.tables.is_empty() {
            return String::new();
        }
        let formula = self.formula.as_ref().map(|it| format!(r#","formula":{}"#, it.json()));
        let functions = array(self.functions.iter().map(Signature::json).collect());
        format!(r#","functions":{functions}{}{}"#, self.tables, formula.unwrap_or_default())
    }
}

impl Signature {
    pub(crate) fn json(&self) -> String {
        let (name, parameters) = (quoted(&self.name), slots(&self.parameters));
        let mut json = format!(r#"{{"name":{name},"parameters":{parameters},"result":"#);
        json += &self.result;
        if !self.constants.is_empty() {
            json.extend([r#","constants":"#, &slots(&self.constants)]);
        }
        json + "}"
    }
}

pub(crate) fn slots(slots: &[Slot]) -> String {
    let json = |Slot { name, ty, value, .. }: &Slot| match value.as_str() {
        "" => format!(r#"{{"name":{},"type":{ty}}}"#, quoted(name)),
        _ => format!(r#"{{"name":{},"type":{ty},"value":"{value}"}}"#, quoted(name)),
    };
    array(slots.iter().map(json).collect())
}

pub(crate) fn array(items: Vec<String>) -> String {
    format!("[{}]", items.join(","))
}

/// A template can make a name of any text.
pub(crate) fn quoted(text: &str) -> String {
    let escape = |c: char| {
        if c < ' ' || c == '"' || c == '\\' {
            format!("\\u{:04x}", u32::from(c))
        } else {
            c.to_string()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
