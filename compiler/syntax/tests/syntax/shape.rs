//! How operators group, and where a statement ends.

use nytrix_syntax::ast::{Expr, ExprKind, StmtKind};

use crate::parse_valid;

fn expression(source: &str) -> Expr {
    match &parse_valid(source).statements[..] {
        [only] if let StmtKind::Expr(expression) = &only.kind => expression.clone(),
        other => panic!("{source} is not one expression: {other:#?}"),
    }
}

/// The expression with parentheses around each operation.
fn grouped(expression: &Expr, source: &str) -> String {
    let text = &source[expression.span.range()];
    match &expression.kind {
        ExprKind::Unary(_, operand) => format!("({}{})", &text[..1], grouped(operand, source)),
        ExprKind::Binary(first, rest) => rest.iter().fold(grouped(first, source), |left, next| {
            format!("({left} {} {})", next.op.symbol(), grouped(&next.right, source))
        }),
        ExprKind::Ternary(arms, last) => {
            arms.iter().rfold(grouped(last, source), |otherwise, (test, value)| {
                format!("({} ? {} : {otherwise})", grouped(test, source), grouped(value, source))
            })
        }
        _ => text.to_owned(),
    }
}

#[track_caller]
fn groups(source: &str, expected: &str) {
    assert_eq!(grouped(&expression(source), source), expected);
}

/// A `¦` marks each place where a new statement must start.
#[track_caller]
fn splits(marked: &str) {
    let source = marked.replace('¦', "");
    let tree = parse_valid(&source);
    let found: Vec<_> = tree.statements.iter().map(|it| &source[it.span.range()]).collect();
    assert_eq!(found, marked.split('¦').map(str::trim).collect::<Vec<_>>());
}

#[test]
fn every_pair_of_operators_groups_by_level() {
    let loosest_first =
        ["||", "&& ??", "== !=", "< <= > >= ..", "+ -", "* / %", "& | ^^ << >>", "^"];
    let levels = loosest_first.iter().enumerate();
    let operators: Vec<_> =
        levels.flat_map(|(level, line)| line.split(' ').map(move |op| (level, op))).collect();
    for &(first_level, first) in &operators {
        for &(second_level, second) in &operators {
            let expected = if first_level < second_level || second == "^" {
                format!("(a {first} (b {second} c))")
            } else {
                format!("((a {first} b) {second} c)")
            };
            groups(&format!("a {first} b {second} c"), &expected);
        }
    }
}

#[test]
fn prefixes_and_ternaries_group_as_the_reference_says() {
    groups("-a ^ b", "(-(a ^ b))");
    groups("a ^ -b", "(a ^ (-b))");
    groups("-a << b", "((-a) << b)");
    groups("*a ^ b", "((*a) ^ b)");
    groups("!a.b(c)[d] == e", "((!a.b(c)[d]) == e)");
    groups("a || b ? c : d ? e : f", "((a || b) ? c : (d ? e : f))");
    groups("f(a)? + b", "(f(a)? + b)");
}

#[test]
fn a_statement_takes_every_token_that_can_continue_it() {
    splits("a = 1 ¦b = 2 ¦print(a + b)");
    splits("f (x) ¦a [0] ¦a -b");
    splits("a +\nb\n- c\n.d\n|> e");
    splits("f\n¦(x)\n¦[0]\n¦-b\n¦*p = 2");
    splits("f(a\n-b)");
    splits("return\n¦a");
    splits("if a return b\nelse { c }\n¦d");
    splits("f(a)\n¦{ b }");
    splits("a ;{ a comment }; + b\n¦c");
}

#[test]
fn a_brace_opens_a_block_a_dict_or_a_set() {
    let is_block = |source| matches!(parse_valid(source).statements[0].kind, StmtKind::Block(_));
    assert!(is_block("{}") && is_block("{ a }") && is_block("{ 1 ? a : b }"));
    assert!(matches!(expression("{\"k\": 1}").kind, ExprKind::Dict(_)));
    assert!(matches!(expression("({})").without_parentheses().kind, ExprKind::Dict(_)));
    assert!(matches!(expression("({a})").without_parentheses().kind, ExprKind::Set(_)));
}

/// Later stages recurse over the tree, so a chain must not make it deep.
#[test]
fn long_chains_are_flat() {
    const LINKS: usize = 50_000;
    let length = |link: &str| match expression(&format!("a{}", link.repeat(LINKS))).kind {
        ExprKind::Binary(_, operations) => operations.len(),
        ExprKind::Postfix(_, steps) => steps.len(),
        ExprKind::Ternary(arms, _) => arms.len(),
        _ => 0,
    };
    for link in [" + a", " && a", ".f()", "[0]", " ? a : a"] {
        assert_eq!(length(link), LINKS, "{link}");
    }
    for link in [" elif a { b }", " else if a { b }"] {
        let source = format!("if a {{ b }}{}", link.repeat(LINKS));
        assert_eq!(parse_valid(&source).statements.len(), 1);
    }
}
