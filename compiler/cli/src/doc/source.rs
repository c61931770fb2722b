//! What one file of the library declares and imports, with the words that describe it.

use nytrix_base::{FileId, Span};
use nytrix_syntax::ast::{self, ExprKind, ImportTail, StepKind, StmtKind};
use nytrix_syntax::{Bodies, lex, parse};

pub(super) struct Source {
    /// Such as `std.core.str`.
    pub module: String,
    /// The comment that opens the file.
    pub overview: String,
    pub declarations: Vec<Declaration>,
    pub imports: Vec<ast::Import>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Function,
    Constant,
    Type,
    /// A function in a struct or an `impl`.
    Member,
}

#[derive(Clone)]
pub(super) struct Declaration {
    pub kind: Kind,
    pub name: String,
    /// What stands before the name, such as `def int`.
    pub head: String,
    /// What stands after it, such as `(str s) int`.
    pub tail: String,
    /// A function's docstring. For a type or a run of constants, the comment above.
    pub docs: String,
    pub methods: Vec<Method>,
    /// The alias and the name of the function, if all that the body does is call `alias.name`.
    pub passes_to: Option<(String, String)>,
}

#[derive(Clone)]
pub(super) struct Method {
    pub name: String,
    pub owners: Vec<String>,
}

impl Source {
    pub fn read(path: &str, text: &str) -> Self {
        let stem = format!("std/{}", path.trim_end_matches(".ny"));
        let mut source = Self {
            module: stem.trim_end_matches("/mod").replace('/', "."),
            overview: paragraphs(text.lines().map_while(|line| line.strip_prefix(";;"))),
            declarations: Vec::new(),
            imports: Vec::new(),
        };
        let (file, _) = parse(&lex(FileId::library(0), text).tokens, Bodies::Parse);
        for statement in &file.statements {
            source.add(statement, text);
        }
        source
    }

    pub fn is_internal(&self) -> bool {
        self.module.starts_with("std.internal.")
    }

    /// The modules that it imports with `*`.
    pub fn included(&self) -> impl Iterator<Item = &str> {
        let is_whole = |it: &&ast::Import| matches!(it.tail, ImportTail::Plain | ImportTail::Star);
        self.imports.iter().filter(is_whole).map(|import| import.module.text.as_str())
    }

    fn add(&mut self, statement: &ast::Stmt, text: &str) {
        let described = |kind, name: &ast::Name, head: String, tail| Declaration {
            kind,
            name: name.to_string(),
            head,
            tail,
            docs: comment_above(statement.span, text),
            methods: Vec::new(),
            passes_to: None,
        };
        match &statement.kind {
            StmtKind::Use(imports) => self.imports.extend_from_slice(imports),
            StmtKind::Function(syntax) => self.declarations.push(function(syntax, text)),
            StmtKind::Binding(binding) => {
                for (target, value) in binding.targets.iter().zip(&binding.values) {
                    let keyword = if binding.mutable { "mut" } else { "def" };
                    let head = format!("{keyword}{}", spaced_type(target.ty.as_ref()));
                    let tail = literal_value(value, text);
                    self.declarations.push(described(Kind::Constant, &target.name, head, tail));
                }
            }
            StmtKind::Struct(syntax) => {
                let tail = fields(syntax, text);
                self.declarations.push(described(Kind::Type, &syntax.name, "struct".into(), tail));
                self.add_members(&[syntax.name.to_string()], &syntax.members, text);
            }
            StmtKind::Enum(syntax) => {
                let tail = String::new();
                self.declarations.push(described(Kind::Type, &syntax.name, "enum".into(), tail));
            }
            StmtKind::Impl(syntax) => {
                let owners: Vec<_> = syntax.owners.iter().map(type_name).collect();
                self.add_members(&owners, &syntax.members, text);
            }
            _ => {}
        }
    }

    fn add_members(&mut self, owners: &[String], members: &ast::Members, text: &str) {
        for syntax in members.functions.iter().filter(|it| !it.name.text.starts_with('_')) {
            let methods = vec![Method { name: syntax.name.to_string(), owners: owners.to_vec() }];
            let member = Declaration { kind: Kind::Member, methods, ..function(syntax, text) };
            self.declarations.push(member);
        }
    }
}

fn function(syntax: &ast::Function, text: &str) -> Declaration {
    let parameters: Vec<_> = syntax.parameters.iter().map(|it| parameter(it, text)).collect();
    let statements = syntax.body.block().map_or(&[][..], |(block, _)| &block.statements);
    let first = statements.first().and_then(|statement| match &statement.kind {
        StmtKind::Expr(value) => Some(value),
        _ => None,
    });
    let docstring = first.and_then(ast::Expr::as_text).filter(|_| statements.len() > 1);
    let attributes = syntax.attributes.iter().filter(|attribute| attribute.name.text == "method");
    Declaration {
        kind: Kind::Function,
        name: syntax.name.to_string(),
        head: "fn".to_owned(),
        tail: format!("({}){}", parameters.join(", "), spaced_type(syntax.result.as_ref())),
        docs: paragraphs(docstring.unwrap_or_default().lines()),
        methods: attributes.map(|attribute| method(attribute, &syntax.name, text)).collect(),
        passes_to: first.filter(|_| statements.len() == 1).and_then(qualified_callee),
    }
}

fn parameter(syntax: &ast::Parameter, text: &str) -> String {
    let dots = if syntax.variadic { "..." } else { "" };
    let ty = syntax.ty.as_ref().map(|ty| type_name(ty) + " ").unwrap_or_default();
    format!("{dots}{ty}{}{}", syntax.name, default(syntax.default.as_ref(), text))
}

fn default(value: Option<&ast::Expr>, text: &str) -> String {
    match value.map(|value| &text[value.span.range()]) {
        None => String::new(),
        // No program can write this one.
        Some("rt.absent()") => " = ...".to_owned(),
        Some(written) => format!(" = {written}"),
    }
}

fn literal_value(value: &ast::Expr, text: &str) -> String {
    use ExprKind::{Float, Int, List, Str};
    default(matches!(value.kind, Int(..) | Float(..) | Str(_) | List(_)).then_some(value), text)
}

fn fields(syntax: &ast::Struct, text: &str) -> String {
    let public = syntax.fields.iter().filter(|field| !field.name.text.starts_with('_'));
    let written: Vec<_> = public
        .map(|it| {
            format!("{} {}{}", type_name(&it.ty), it.name, default(it.default.as_ref(), text))
        })
        .collect();
    if written.is_empty() { String::new() } else { format!(" {{ {} }}", written.join(", ")) }
}

fn method(attribute: &ast::Attribute, function: &ast::Name, text: &str) -> Method {
    let written = |argument: &ast::Argument| text[argument.value.span.range()].to_owned();
    let renamed = attribute.arguments.iter().find(|argument| argument.name.is_some());
    Method {
        name: renamed.map_or_else(|| function.to_string(), written),
        owners: attribute.arguments.iter().filter(|it| it.name.is_none()).map(written).collect(),
    }
}

fn qualified_callee(call: &ast::Expr) -> Option<(String, String)> {
    let ExprKind::Postfix(alias, steps) = &call.kind else { return None };
    let [ast::Step { kind: StepKind::Member(member), .. }] = &steps[..] else { return None };
    Some((alias.as_name()?.to_string(), member.name.to_string()))
}

/// Without the alias of its module, which means nothing to a reader.
fn type_name(ty: &ast::Type) -> String {
    let mut bare = ty.clone();
    bare.name.text = ty.name.text.rsplit('.').next().unwrap_or_default().into();
    bare.to_string()
}

fn spaced_type(ty: Option<&ast::Type>) -> String {
    ty.map(|ty| format!(" {}", type_name(ty))).unwrap_or_default()
}

/// Constants on adjacent lines share the comment above the first.
fn comment_above(span: Span, text: &str) -> String {
    let above = text[..span.range().start].lines().rev();
    let comment = above.skip_while(|line| line.starts_with("def "));
    let lines: Vec<_> = comment.map_while(|line| line.strip_prefix(";;")).collect();
    paragraphs(lines.into_iter().rev())
}

/// Joins wrapped lines. An empty line ends a paragraph.
fn paragraphs<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let lines: Vec<_> = lines.map(str::trim).collect();
    let joined: Vec<_> = lines.split(|line| line.is_empty()).map(|lines| lines.join(" ")).collect();
    joined.join("\n\n")
}
