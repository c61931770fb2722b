//! What a module shows its host besides `main`, as `docs/wasm-interface.md` describes it.

use nytrix_base::sort_by_key;
use nytrix_nyir::Module;
use nytrix_nyir::object::Kinds;
use nytrix_sema::{FunctionId, RecordId, RecordKind, Role, Type};
use rustc_hash::FxHashMap;

use crate::Lowerer;
use crate::description::{Description, Signature, Slot, array, quoted, slots};
use crate::symbols::Symbol;

/// The name under which a formula is exported.
const FORMULA: &str = "run";

/// The exports by which a host moves values, and their functions in the runtime.
const SERVICES: [(&str, &str); 4] = [
    ("allocate", "raw_allocate"),
    ("free", "raw_free"),
    ("take_error", "take_export_error"),
    ("throw", "note_host_error"),
];

impl Lowerer<'_, '_> {
    fn host_functions(&self) -> Vec<FunctionId> {
        let functions = self.sema.functions.iter();
        functions.filter(|(_, function)| matches!(&function.role, Role::Extern(library) if library == Module::HOST)).map(|(id, _)| id).collect()
    }

    fn formula(&self) -> Option<FunctionId> {
        self.sema.formula.as_ref().map(|formula| formula.function)
    }

    pub(crate) fn declare_interface(&mut self) {
        let (mut exports, host) = (self.sema.exports(), self.host_functions());
        exports.extend(self.formula().map(|function| (FORMULA.into(), function)));
        for (name, function) in &exports {
            let wrapper = self.declare(Symbol::Export(*function));
            self.module.exports.push((format!("{}{name}", Module::EXPORT_PREFIX).into(), wrapper));
        }
        if exports.is_empty() && host.is_empty() {
            return;
        }
        for (name, function) in SERVICES {
            let function = self.runtime_function(function);
            self.module
                .exports
                .extend(function.map(|function| (format!("nytrix:{name}").into(), function)));
        }
        let mut pending = vec![self.sema.type_of(RecordId::RESULT)];
        for function in exports.into_iter().map(|(_, function)| function).chain(host) {
            pending.extend(
                self.sema.signature(function).parameters.iter().map(|parameter| parameter.ty),
            );
            pending.push(self.sema.result_type(function));
        }
        while let Some(ty) = pending.pop() {
            pending.extend(self.sema.arguments(ty));
            if let Type::Record(record, _) = ty
                && !self.buildable.contains(&record)
            {
                self.buildable.push(record);
                self.record_kinds(record);
                pending.extend(
                    self.sema
                        .variants(record)
                        .iter()
                        .flat_map(|variant| &variant.fields)
                        .map(|field| field.ty),
                );
            }
        }
    }

    pub fn describe(&mut self, linked: &Module) -> Description {
        if linked.exports.is_empty() {
            return Description::default();
        }
        self.name_records();
        let mut functions = Vec::new();
        for (name, function) in self.sema.exports() {
            functions.push(self.describe_function(&name, function));
        }
        let formula = self.formula().map(|function| self.describe_function(FORMULA, function));
        let mut host = Vec::new();
        for function in self.host_functions() {
            let name = self.sema.functions[function].symbol();
            let imports = linked.functions.values().filter_map(|function| function.import.as_ref());
            if imports
                .filter(|import| import.module == Module::HOST)
                .any(|import| import.name == name)
            {
                host.push(self.describe_function(&name, function).json());
            }
        }
        let kinds = self
            .records
            .0
            .clone()
            .into_iter()
            .zip(Kinds::RECORD.first..)
            .filter(|((record, _), _)| *record != RecordId::RESULT);
        let records: Vec<_> = kinds
            .map(|((record, variant), kind)| self.describe_record(kind, record, variant))
            .collect();
        let tables = format!(r#","host":{},"records":{}"#, array(host), array(records));
        Description { functions, formula, tables }
    }

    /// A host knows a record by its name. Where some share one, the earliest file's keeps it.
    fn name_records(&mut self) {
        let mut records: Vec<_> = self.records.0.iter().map(|&(record, _)| record).collect();
        records.retain(|&record| record != RecordId::RESULT);
        sort_by_key(&mut records, |&record| {
            let file = self.sema.records[record].span.file;
            (file.is_library(), file.index(), record.as_u32())
        });
        records.dedup();
        let mut counts = FxHashMap::default();
        for record in records {
            let name = &self.sema.records[record].name;
            let is_taken =
                matches!(name.as_str(), "nullable" | "Result") || Type::named(name).is_some();
            let count = counts.entry(name.clone()).or_insert(usize::from(is_taken));
            *count += 1;
            if *count > 1 {
                self.renamed_records.insert(record, format!("{name}#{count}"));
            }
        }
    }

    fn name_of_record(&self, record: RecordId) -> String {
        let renamed = self.renamed_records.get(&record).cloned();
        renamed.unwrap_or_else(|| self.sema.records[record].name.to_string())
    }

    fn describe_function(&mut self, name: &str, function: FunctionId) -> Signature {
        let (signature, result) = (self.sema.signature(function), self.sema.result_type(function));
        let parameters = signature.parameters.iter();
        Signature {
            name: name.to_owned(),
            parameters: parameters.map(|it| self.slot(&it.name, it.ty)).collect(),
            constants: Vec::new(),
            result: self.describe_type(result),
        }
    }

    fn describe_record(&mut self, kind: u32, record: RecordId, variant: usize) -> String {
        let declared = &self.sema.variants(record)[variant];
        let fields: Vec<_> = declared.fields.iter().map(|it| self.slot(&it.name, it.ty)).collect();
        let fields = slots(&fields);
        let variant = if self.sema.records[record].kind == RecordKind::Union {
            quoted(&declared.name)
        } else {
            "null".to_owned()
        };
        format!(
            r#"{{"kind":{kind},"type":{},"variant":{variant},"fields":{fields}}}"#,
            quoted(&self.name_of_record(record))
        )
    }

    fn slot(&self, name: &str, ty: Type) -> Slot {
        let (ty, spelling) = (self.describe_type(ty), self.sema.type_name(ty));
        Slot { name: name.to_owned(), ty, spelling, value: String::new() }
    }

    fn describe_type(&self, ty: Type) -> String {
        let name = match ty {
            Type::Nullable(_) => "nullable".to_owned(),
            Type::List(_) | Type::Set(_) | Type::Dict(_) | Type::Tuple(_) => {
                self.sema.type_name(ty.bare())
            }
            Type::Record(record, _) => self.name_of_record(record),
            Type::Parameter(index) => return quoted(&index.to_string()),
            Type::Int(_) | Type::Float(_) => return quoted(&self.sema.type_name(ty)),
            Type::Never => return quoted("nil"),
            _ if ty.is_dynamic() => return quoted("any"),
            _ => return quoted(&self.sema.type_name(ty.kind())),
        };
        let arguments: Vec<_> =
            self.sema.arguments(ty).iter().map(|&argument| self.describe_type(argument)).collect();
        format!(r#"{{"name":{},"arguments":[{}]}}"#, quoted(&name), arguments.join(","))
    }
}
