//! The C type of an extern, a callback or an export.

use nytrix_base::{Code, Diagnostic, Span, limits};
use nytrix_syntax::ast;

use crate::{FunctionId, RecordId, Role, Sema, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CType {
    /// An integer, a `bool`, a float or a pointer.
    Scalar(Type),
    /// `char *`
    Text,
    /// The struct, by value.
    Layout(RecordId),
    /// A function pointer, on its way to C.
    Function,
}

pub struct CSignature {
    /// Without a `...`.
    pub parameters: Vec<CType>,
    pub is_variadic: bool,
    pub result: Option<CType>,
}

/// Why C cannot take a type, and what to do.
pub(super) type Objection = (String, &'static str);

const WHAT_CROSSES: &str =
    "sized numbers, `int`, `handle`, `bool`, pointers, `str`, `cstr` and layouts can cross";

impl Sema<'_> {
    /// Whether this is one of the user's externs, and C supplies it.
    pub fn is_c_function(&self, id: FunctionId) -> bool {
        let function = &self.functions[id];
        self.settings.target.is_native()
            && matches!(function.role, Role::Extern(_))
            && !function.is_library()
    }

    pub fn is_host_function(&self, id: FunctionId) -> bool {
        matches!(&self.functions[id].role, Role::Extern(library) if library == "host")
    }

    /// A `char *` may be null, and the type of a function that C gives is not known.
    pub(crate) fn as_c_gives(&mut self, ty: Type) -> Type {
        match self.without_nil(ty) {
            Type::Str => self.nullable(ty),
            Type::Function => Type::PTR,
            _ => ty,
        }
    }

    /// An inferred result that C cannot take counts as none.
    pub fn c_signature(&mut self, id: FunctionId) -> Result<CSignature, Diagnostic> {
        let (signature, syntax) = (self.signature(id), self.functions[id].syntax.clone());
        let is_extern = matches!(self.functions[id].role, Role::Extern(_));
        let refusal = |span, (reason, hint): Objection| {
            let message = format!("`{}` cannot cross to C: {reason}", syntax.name);
            Diagnostic::error(Code::Unsupported, span, message).hint(hint)
        };
        let mut parameters = Vec::new();
        for (written, parameter) in syntax.parameters.iter().zip(&signature.parameters) {
            if !(written.variadic && is_extern) {
                let ty = self.c_parameter(written, parameter.ty, is_extern);
                parameters.push(ty.map_err(|objection| refusal(written.name.span, objection))?);
            }
        }
        let result = match (&syntax.result, self.result_type(id)) {
            (_, Type::Nil | Type::Never) => None,
            (Some(written), ty) => {
                let ty = self.written_c_type(written, ty);
                Some(ty.map_err(|objection| refusal(written.span, objection))?)
            }
            (None, ty) => self.c_type(ty).ok(),
        };
        self.check_size(&parameters, syntax.name.span)?;
        if is_extern {
            check_symbol(&self.functions[id].symbol(), syntax.name.span)?;
        }
        Ok(CSignature { parameters, is_variadic: signature.variadic, result })
    }

    fn c_parameter(
        &mut self,
        parameter: &ast::Parameter,
        ty: Type,
        is_extern: bool,
    ) -> Result<CType, Objection> {
        let name = &parameter.name;
        match &parameter.ty {
            _ if parameter.variadic => {
                Err(("it is variadic".to_owned(), "take a pointer and a count"))
            }
            _ if is_extern && parameter.default.is_some() => {
                Err((format!("`{name}` has a default"), "call it from a function that has one"))
            }
            None => Err((format!("`{name}` has no type"), WHAT_CROSSES)),
            Some(_) if is_extern && self.without_nil(ty) == Type::Function => Ok(CType::Function),
            Some(written) => self.written_c_type(written, ty),
        }
    }

    fn written_c_type(&mut self, written: &ast::Type, ty: Type) -> Result<CType, Objection> {
        match ty {
            _ if written.pointers > 0 => self.c_type(ty),
            _ if matches!(written.name.text.as_str(), "i128" | "u128" | "f128") => {
                Err((format!("`{written}` is computed at 64 bits"), "pass a pointer to it"))
            }
            Type::Layout(record) if !written.nullable => {
                self.check_by_value(record).map(|()| CType::Layout(record))
            }
            _ => self.c_type(ty),
        }
    }

    pub(super) fn c_type(&self, ty: Type) -> Result<CType, Objection> {
        match ty {
            Type::Int(_) | Type::Handle | Type::Bool | Type::Float(_) => Ok(CType::Scalar(ty)),
            _ if ty.is_pointer() => Ok(CType::Scalar(ty)),
            _ if self.without_nil(ty) == Type::Str => Ok(CType::Text),
            Type::Function => Err((
                "only an extern's parameter can be a `fnptr`".to_owned(),
                "hold a C function in a `ptr`",
            )),
            _ => Err((format!("C has no type for `{}`", self.type_name(ty)), WHAT_CROSSES)),
        }
    }

    fn check_size(&mut self, parameters: &[CType], span: Span) -> Result<(), Diagnostic> {
        let size_of = |parameter: &CType| match *parameter {
            CType::Layout(record) => self.layout(record).map_or(0, |layout| layout.size.into()),
            _ => 0,
        };
        if parameters.iter().map(size_of).sum::<u64>() <= limits::BYTES_BY_VALUE {
            return Ok(());
        }
        let message =
            format!("a function may take at most {} bytes by value", limits::BYTES_BY_VALUE);
        Err(Diagnostic::error(Code::Limit, span, message).hint("pass a pointer"))
    }
}

fn check_symbol(symbol: &str, span: Span) -> Result<(), Diagnostic> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
    let is_taken = symbol == "main" || symbol.starts_with("llvm.");
    if symbol.is_empty() || is_taken || !symbol.chars().all(is_plain) {
        let message = format!("{symbol:?} cannot be the symbol of an extern function");
        return Err(Diagnostic::error(Code::InvalidDeclaration, span, message));
    }
    Ok(())
}
