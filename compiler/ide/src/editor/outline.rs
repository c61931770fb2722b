//! The declarations of one file, from its syntax alone.

use std::ops::Range;
use std::rc::Rc;

use nytrix_base::Span;
use nytrix_syntax::ast::{ExprKind, Function, Members, Name, Stmt, StmtKind};
use nytrix_syntax::{Bodies, Kind};

use super::{SymbolKind, lex};

pub struct Declaration {
    pub name: String,
    pub kind: SymbolKind,
    /// Of all of it, and of its name.
    pub bytes: Range<usize>,
    pub name_bytes: Range<usize>,
    pub members: Vec<Declaration>,
}

pub fn outline(text: &str) -> Vec<Declaration> {
    // A block that is still open would otherwise take its declaration with it.
    let tokens = lex(text).tokens;
    let open = tokens.as_slice().iter().filter(|it| it.kind == Kind::OpenBrace && it.extent == 0);
    let closed = format!("{text}\n{}", "}".repeat(open.count()));
    let (tree, _) = nytrix_syntax::parse(&lex(&closed).tokens, Bodies::Parse);
    statements(&tree.statements)
}

fn declaration(
    name: &Name,
    kind: SymbolKind,
    whole: Span,
    members: Vec<Declaration>,
) -> Declaration {
    Declaration {
        name: name.to_string(),
        kind,
        bytes: whole.range(),
        name_bytes: name.span.range(),
        members,
    }
}

fn leaf(name: &Name, kind: SymbolKind) -> Declaration {
    declaration(name, kind, name.span, Vec::new())
}

fn statements(statements: &[Rc<Stmt>]) -> Vec<Declaration> {
    statements.iter().flat_map(|it| statement(it)).collect()
}

fn statement(statement: &Stmt) -> Vec<Declaration> {
    let one = |name, kind, members| vec![declaration(name, kind, statement.span, members)];
    match &statement.kind {
        StmtKind::Function(it) | StmtKind::Table(it) => one(&it.name, SymbolKind::Function, vec![]),
        StmtKind::Template(it) => one(&it.name, SymbolKind::Function, vec![]),
        StmtKind::Module(it) => one(&it.name, SymbolKind::Module, statements(&it.statements)),
        StmtKind::Struct(it) => {
            let fields = it.fields.iter().map(|field| leaf(&field.name, SymbolKind::Field));
            one(&it.name, SymbolKind::Struct, fields.chain(methods(&it.members)).collect())
        }
        StmtKind::Enum(it) => {
            let variants = it.variants.iter().map(|it| leaf(&it.name, SymbolKind::Variant));
            one(&it.name, SymbolKind::Enum, variants.collect())
        }
        StmtKind::Trait(it) => {
            one(&it.name, SymbolKind::Trait, functions(&it.functions, SymbolKind::Method))
        }
        StmtKind::Impl(it) => one(&it.owners[0].name, SymbolKind::Type, methods(&it.members)),
        StmtKind::Extern(it) => functions(&it.functions, SymbolKind::Function),
        StmtKind::Binding(it) => {
            it.targets.iter().flat_map(|it| one(&it.name, SymbolKind::Global, vec![])).collect()
        }
        StmtKind::Main(block) => statements(&block.statements),
        // The branches of a platform guard declare for the whole file.
        StmtKind::Expr(expr) if let ExprKind::If(choice) = &expr.kind => {
            let is_guard = matches!(choice.branches[0].test.kind, ExprKind::Comptime(_));
            let blocks = choice.branches.iter().map(|it| &it.body).chain(&choice.otherwise);
            blocks.filter(|_| is_guard).flat_map(|block| statements(&block.statements)).collect()
        }
        _ => Vec::new(),
    }
}

fn methods(members: &Members) -> Vec<Declaration> {
    functions(&members.functions, SymbolKind::Method)
}

fn functions(functions: &[Rc<Function>], kind: SymbolKind) -> Vec<Declaration> {
    let describe = |function: &Rc<Function>| {
        let end = function.body.block().map_or(function.name.span, |(block, _)| block.span);
        declaration(&function.name, kind, function.name.span.to(end), Vec::new())
    };
    functions.iter().map(describe).collect()
}
