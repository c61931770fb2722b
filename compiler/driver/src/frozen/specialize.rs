//! Tells a frozen module more about what its host will pass in.

use nytrix_base::{Code, Diagnostic as Error};
use nytrix_lower::description::{Signature, Slot};
use nytrix_nyir::object::Kinds;
use nytrix_nyir::{Data, FuncId, GlobalId, Module, Op};
use nytrix_opt::{Preset, assume};
use nytrix_sema::IntType;

use super::assumed_type::{AssumedType, CHOICES, UNTYPED};
use super::{Form, Frozen, Result, refusal};
use crate::linked::Linked;
use crate::{Diagnostic, Target, Value};

/// What [`Frozen::specialize`] may take for granted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assumptions {
    /// The type of an untyped binding `NAME`, or of an export's parameter `FUNCTION.NAME`.
    pub types: Vec<(String, String)>,
    /// The value of a binding: a number, a bool or a str.
    pub values: Vec<(String, Value)>,
}

impl Frozen {
    /// A module that means the same for the values that fit `assumptions`, and takes no others.
    pub fn specialize(
        &self,
        assumptions: &Assumptions,
    ) -> std::result::Result<Self, Box<Diagnostic>> {
        let form = self.specialized_form(assumptions);
        let form = form.map_err(|error| Box::new(Diagnostic::unplaced(&error)))?;
        // No other target has exports that take untyped values.
        let mut specialized = self.clone();
        let own = specialized.forms.iter_mut().find(|(name, _)| name == Target::Wasm32.name());
        own.into_iter().zip([form]).for_each(|((_, old), new)| *old = Ok(new));
        Ok(specialized)
    }

    fn specialized_form(&self, assumptions: &Assumptions) -> Result<Form> {
        let mut linked = self.linked(Target::Wasm32)?;
        for (name, ty) in &assumptions.types {
            Input::named(&mut linked, name)?.give_type(ty)?;
        }
        for (name, value) in &assumptions.values {
            Input::named(&mut linked, name)?.give_value(value)?;
        }
        linked.module = nytrix_opt::relink(linked.module, Preset::default());
        let Linked { module, description, .. } = &mut linked;
        let types = assumptions.types.iter().map(|(name, _)| name);
        let is_narrowed = |signature: &&mut Signature| {
            types.clone().any(|name| name.rsplit_once('.').is_some_and(|it| it.0 == signature.name))
        };
        for signature in description.functions.iter_mut().filter(is_narrowed) {
            narrow_result(module, signature);
        }
        description.formula.iter_mut().for_each(|signature| narrow_result(module, signature));
        Ok(Form::of(linked))
    }
}

fn export_of(module: &Module, signature: &Signature) -> Option<usize> {
    let export = format!("{}{}", Module::EXPORT_PREFIX, signature.name);
    module.exports.iter().position(|(known, _)| *known == export)
}

fn narrow_result(module: &mut Module, signature: &mut Signature) {
    if signature.result.trim_matches('"') == UNTYPED
        && let Some(export) = export_of(module, signature)
        && let Some(scalar) = assume::raw_result(module, export)
        && let Some(ty) = AssumedType::of(scalar)
    {
        signature.result = ty.json();
    }
}

/// A binding or a parameter.
struct Input<'a> {
    name: &'a str,
    module: &'a mut Module,
    signature: &'a mut Signature,
    export: FuncId,
    /// Among the parameters, and then the constants.
    index: usize,
    is_binding: bool,
}

impl<'a> Input<'a> {
    fn named(linked: &'a mut Linked, name: &'a str) -> Result<Self> {
        let Linked { module, description, .. } = linked;
        let (signature, own_name) = match name.rsplit_once('.') {
            Some((function, parameter)) => {
                (description.functions.iter_mut().find(|it| it.name == function), parameter)
            }
            None => (description.formula.as_mut(), name),
        };
        let unknown = || {
            let message = format!("the module has no binding or parameter `{name}`");
            let hint = "a parameter of an export is named as `FUNCTION.PARAMETER`";
            Box::new(Error::unplaced(Code::UnknownName, message).hint(hint))
        };
        let signature = signature.ok_or_else(unknown)?;
        let mut slots = signature.parameters.iter().chain(&signature.constants);
        let index = slots.position(|slot| slot.name == own_name).ok_or_else(unknown)?;
        let export = export_of(module, signature).map(|index| module.exports[index].1);
        let fits = |it: &FuncId| module.functions[*it].params.len() == signature.parameters.len();
        let export = export.filter(fits).ok_or_else(inconsistent)?;
        Ok(Self { name, module, signature, export, index, is_binding: own_name == name })
    }

    fn slot(&mut self) -> &mut Slot {
        match self.index.checked_sub(self.signature.parameters.len()) {
            Some(index) => &mut self.signature.constants[index],
            None => &mut self.signature.parameters[self.index],
        }
    }

    fn global(&self) -> Option<GlobalId> {
        let name = format!("{}{}", Module::BINDING_PREFIX, self.name);
        self.module.global_named(&name).filter(|_| self.is_binding)
    }

    fn refuse(&self, problem: &str) -> Result<()> {
        Err(Box::new(Error::unplaced(Code::TypeMismatch, format!("`{}` {problem}", self.name))))
    }

    fn give_type(&mut self, written: &str) -> Result<()> {
        let (wanted, known) = (with_usual_names(written), self.slot().spelling.clone());
        let assumed = AssumedType::parse(&wanted);
        let spelling = assumed.as_ref().map_or(wanted, AssumedType::spelling);
        if spelling.replace(' ', "") == with_usual_names(&known).replace(' ', "") {
            return Ok(());
        }
        if known != UNTYPED {
            return self.refuse(&format!("has the type `{known}`, and cannot become `{written}`"));
        }
        let Some(assumed) = assumed else {
            return self.refuse(&format!("cannot become `{written}`; it can be one of {CHOICES}"));
        };
        assume::parameter_shape(self.module, self.export, self.index, assumed.shape)
            .ok_or_else(inconsistent)?;
        if let Some((depth, shape)) = assumed.items() {
            assume::parameter_items(self.module, self.export, self.index, depth, shape);
        }
        if let Some(global) = self.global() {
            assume::global_shape(self.module, global, assumed.shape);
        }
        (self.slot().ty, self.slot().spelling) = (assumed.json(), spelling);
        Ok(())
    }

    fn give_value(&mut self, value: &Value) -> Result<()> {
        if !self.is_binding {
            return self.refuse("is a parameter, and only a binding can be given a value");
        }
        let is_plain =
            matches!(value, Value::Int(_) | Value::Float(_) | Value::Bool(_) | Value::Str(_));
        if !is_plain {
            return self.refuse("can be given only an int, a float, a bool or a str");
        }
        if self.slot().spelling == UNTYPED {
            self.give_type(value.type_name())?;
        }
        let ty = self.slot().spelling.clone();
        let Some((constant, encoding)) = constant(self.module, value, &ty) else {
            let others = "only an integer type, `f64`, `f32`, `bool` or `str` can be given one";
            return self
                .refuse(&format!("has the type `{ty}`, and cannot take this value; {others}"));
        };
        let encoding: String = encoding.iter().map(|byte| format!("{byte:02x}")).collect();
        match self.slot().value.as_str() {
            "" => self.slot().value = encoding,
            known if known == encoding => return Ok(()),
            _ => return self.refuse("has been given another value already"),
        }
        if self.index >= self.signature.parameters.len() {
            return Err(inconsistent());
        }
        assume::parameter_value(self.module, self.export, self.index, constant);
        if let Some(global) = self.global() {
            assume::global_value(self.module, global, constant);
        }
        let slot = self.signature.parameters.remove(self.index);
        self.signature.constants.push(slot);
        Ok(())
    }
}

fn inconsistent() -> Box<Error> {
    refusal("the module is not valid: its code does not match its description".to_owned())
}

fn with_usual_names(ty: &str) -> String {
    ty.replace("float", "f64").replace("i64", "int")
}

/// `value` as NYIR holds one of the type `ty`, and as a host encodes it.
fn constant(module: &mut Module, value: &Value, ty: &str) -> Option<(Op, Vec<u8>)> {
    let encoded = |kinds: Kinds, word: u64| {
        [u64::from(kinds.first), word].map(u64::to_le_bytes).as_flattened().to_vec()
    };
    Some(match (value, ty) {
        (&Value::Int(whole), "f64" | "f32") => constant(module, &Value::Float(whole as f64), ty)?,
        (Value::Float(float), "f64") => {
            (Op::Const(float.to_bits()), encoded(Kinds::FLOAT, float.to_bits()))
        }
        (&Value::Float(float), "f32") => {
            let narrow = float as f32;
            (Op::Const(narrow.to_bits().into()), encoded(Kinds::FLOAT, f64::from(narrow).to_bits()))
        }
        (&Value::Int(whole), _) => {
            IntType::named(ty).filter(|ty| ty.holds(&whole.into()))?;
            (Op::Const(whole as u64), encoded(Kinds::INT, whole as u64))
        }
        (&Value::Bool(truth), "bool") => {
            (Op::Const(truth.into()), encoded(Kinds::BOOL, truth.into()))
        }
        (Value::Str(text), "str") => {
            let data = module.data.push(Data::string(text.as_bytes()));
            (Op::Data(data), [&encoded(Kinds::STR, text.len() as u64), text.as_bytes()].concat())
        }
        _ => return None,
    })
}
