//! Which methods, fields and operators of the whole program a use may mean.

use nytrix_base::sort_by_key;
use nytrix_syntax::ast::BinaryOp;

use crate::entities::Method;
use crate::modules::ModuleId;
use crate::reuse::{Thing, Verb};
use crate::{DeclaredOperator, FunctionId, RecordId, Sema, Type};

impl Sema<'_> {
    /// A method declared on exactly this type.
    pub fn own_method(&self, owner: Type, name: &str) -> Option<FunctionId> {
        self.own_methods.get(&(owner.bare(), name.into())).copied()
    }

    /// The methods of this name that apply in `module`: the user's, then the library's earliest.
    pub(crate) fn methods_named(&mut self, module: ModuleId, name: &str) -> Vec<Method> {
        self.methods_for(module, name, None)
    }

    /// The same. Given a receiver, it may leave out those that a call on it would not choose.
    pub(crate) fn methods_for(
        &mut self,
        module: ModuleId,
        name: &str,
        receiver: Option<Type>,
    ) -> Vec<Method> {
        let visible = self.visible_modules(module);
        self.note_step(|| match receiver {
            Some(ty) => Verb::FindMethods(name.into()).on([Thing::Module(module), Thing::Type(ty)]),
            None => Verb::FindMethods(name.into()).on([Thing::Module(module)]),
        });
        // Thousands of structs may have a method of one name, and the user's own outranks all.
        if let Some(ty @ Type::Record(..)) = receiver
            && !self.modules.is_library(module)
            && let Some(function) = self.own_method(ty, name)
            && !self.functions[function].is_library()
        {
            return vec![Method { owner: ty.bare(), function }];
        }
        let may_be = |owner| {
            receiver.is_none_or(|ty| owner == ty.bare() || owner == self.argument(ty, 0).bare())
        };
        let in_library = self.modules.is_library(module);
        let applies = |method: &&Method| {
            let function = &self.functions[method.function];
            let is_visible = visible.contains(&function.module);
            match is_declared_type(method.owner) {
                true => {
                    may_be(method.owner) && (is_visible || function.is_library() || !in_library)
                }
                false => is_visible,
            }
        };
        let mut methods: Vec<_> =
            self.methods.get(name).into_iter().flatten().rev().filter(applies).copied().collect();
        sort_by_key(&mut methods, |method| {
            Some(method.function).filter(|&id| self.functions[id].is_library())
        });
        methods
    }

    /// The structs of the whole program that have this field.
    pub(crate) fn structs_with(&mut self, name: &str) -> Vec<RecordId> {
        self.note_step(|| Verb::FindStructsWith(name.into()).on([]));
        self.structs_by_field.get(name).cloned().unwrap_or_default()
    }

    /// The declared operator that the source types of two operands choose.
    pub(crate) fn find_operator(
        &mut self,
        module: ModuleId,
        op: BinaryOp,
        left: Type,
        right: Type,
    ) -> Option<DeclaredOperator> {
        self.note_step(|| Verb::AskForOperators.on([]));
        let may_be_any = !self.operators.is_empty() && module != self.modules.runtime;
        let visible = may_be_any.then(|| self.visible_modules(module));
        self.note_step(|| {
            Verb::FindOperator(op).on([
                Thing::Module(module),
                Thing::Type(left),
                Thing::Type(right),
            ])
        });
        let visible = visible?;
        let travels = is_declared_type(left) || is_declared_type(right);
        let distance = |declared: Type, operand: Type| match declared {
            _ if declared.as_operand() == operand.as_operand() => Some(0),
            Type::Group(group) if group.admits(operand) => Some(1),
            Type::Any => Some(2),
            _ => (travels && declared == operand.kind()).then_some(1),
        };
        let applies = |operator: &&DeclaredOperator| {
            operator.op == op
                && (travels || visible.contains(&self.functions[operator.function].module))
        };
        let ranked = self.operators.iter().filter(applies).filter_map(|operator| {
            Some((distance(operator.left, left)? + distance(operator.right, right)?, operator))
        });
        ranked.min_by_key(|(distance, _)| *distance).map(|(_, operator)| *operator)
    }
}

/// Its methods and operators go wherever its values do, with no import.
fn is_declared_type(ty: Type) -> bool {
    matches!(ty, Type::Record(..) | Type::Brand(_) | Type::Layout(_) | Type::Constants(_))
}
