//! Malformed IR for each check of the verifier, numbered as in `verify.rs`.

use nytrix_nyir::{FuncId, Function, Module, verify};

const UNDOMINATED: &str = "does not dominate";
const ONE_INPUT_EACH: &str = "exactly one input for each predecessor";
const ILL_TYPED: &str = "wrong number or types";

/// A module whose first function has `body`. A `|` stands for a line break.
fn module(body: &str) -> Module {
    crate::parse(&format!(
        "fn @f(i32, i64, f64, ptr, val) {{\nslot s0: i64\n{}\n}}
         fn @callee(i64) -> i64 import host callee
         global @count: i64 = 0",
        body.replace('|', "\n")
    ))
}

#[track_caller]
fn accepts(body: &str) {
    assert_eq!(verify(&module(body)), []);
}

#[track_caller]
fn rejects(body: &str, message: &str) {
    let faults = verify(&module(body));
    assert!(faults.len() == 1 && faults[0].message.contains(message), "{body}\n{faults:#?}");
}

/// `b0` branches to `b1` and `b2`, and `b1` defines `v0` and goes on to `b2`.
fn after_a_branch(b2: &str) -> String {
    format!("b0: | branch p0, b1, b2 | b1: | v0: i64 = add p1, p1 | jump b2 | b2: | {b2} | return")
}

#[test]
fn check_1_ids_exist() {
    rejects("b0: | v0: i64 = add p1, v9 | return", "not a value");
    rejects("b0: | branch v9, b1, b2 | b1: | return | b2: | return", "not a value");
    rejects("b0: | v0: ptr = add p3, d0:ptr | return", "not a value");
    rejects("b0: | v0: i64 = get s1 | return", "does not exist");

    let mut lacks_global = module("b0: | set @count p1 | return");
    lacks_global.globals.clear();
    assert!(verify(&lacks_global)[0].message.contains("does not exist"));
}

#[test]
fn check_2_a_value_has_one_definition() {
    rejects("b0: | v0: i64 = add p1, p1 | v0: i64 = mul p1, p1 | return", "defined twice");
}

#[test]
fn check_2_definitions_dominate_uses() {
    accepts(&after_a_branch("v1: i64 = phi b0 p1, b1 v0"));
    rejects(&after_a_branch("v1: i64 = add v0, p1"), UNDOMINATED);
    rejects(&after_a_branch("v1: i64 = phi b0 v0, b1 v0"), UNDOMINATED);
    rejects("b0: | v0: i64 = add v0, p1 | return", UNDOMINATED);
    rejects("b0: | v0: i64 = add v1, p1 | v1: i64 = add p1, p1 | return", UNDOMINATED);
    rejects(
        "b0: | branch v0, b1, b2 | b1: | v0: i32 = eq p1, p1 | return | b2: | return",
        UNDOMINATED,
    );
}

#[test]
fn check_2_a_removed_instruction_defines_nothing() {
    let mut module = module("b0: | v0: i64 = add p1, p1 | set @count v0 | return");
    module.functions[FuncId::from_u32(0)].blocks[Function::ENTRY].insts.remove(0);
    assert!(verify(&module)[0].message.contains(UNDOMINATED));
}

#[test]
fn check_3_edges_are_sound() {
    rejects("b0: | jump b1", "a target does not exist");
    rejects("b0: | jump b1 | b1: | jump b0", "leads to the entry");
    rejects("b0: | branch p0, b1, b1 | b1: | return", "both targets are the same");
    rejects("b0: | return | b1: | return", "no earlier block leads here");
    rejects("b0: | jump b2 | b1: | return | b2: | jump b1", "no earlier block leads here");
}

#[test]
fn check_3_a_loop_may_have_two_entries() {
    accepts("b0: | branch p0, b1, b2 | b1: | jump b2 | b2: | branch p0, b1, b3 | b3: | return");
}

#[test]
fn check_4_phis_lead_their_block_and_match_its_predecessors() {
    accepts("b0: | jump b1 | b1: | v0: i64 = phi b1 v1, b0 p1 | v1: i64 = add v0, p1 | jump b1");
    rejects(&after_a_branch("set s0 p1 | v1: i64 = phi b0 p1, b1 v0"), "follows another");
    for inputs in ["b0 p1", "b0 p1, b0 p1", "b0 p1, b1 v0, b2 p1", "b0 p1, b1", "b0 p1, b2 p1"] {
        rejects(&after_a_branch(&format!("v1: i64 = phi {inputs}")), ONE_INPUT_EACH);
    }
}

#[test]
fn check_5_operations_have_their_operands() {
    let instructions = [
        "v0: i64 = add p1",
        "v0: i64 = add p1, p1, p1",
        "add p1, p1",
        "v0: f64 = sqrt",
        "v0: i64 = select p0, p1",
        "v0: i64 = load.8.0.0",
        "store.8.0.0 p3",
        "v0: i64 = store.8.0.0 p3, p1",
        "v0: i64 = call @callee",
        "call @callee p1",
        "call_indirect",
        "memory_copy p3, p3",
    ];
    for instruction in instructions {
        rejects(&format!("b0: | {instruction} | return"), ILL_TYPED);
    }
}

#[test]
fn check_6_types_agree() {
    let wrong_and_right = [
        ("v0: i64 = add p1, p0", "v0: i64 = add p1, p1"),
        ("v0: val = add p4, p4", "v0: ptr = add p3, p3"),
        ("v0: f64 = xor p2, p2", "v0: f64 = div p2, p2"),
        ("v0: i64 = lt p1, p1", "v0: i32 = lt p1, p1"),
        ("v0: i64 = sqrt p1", "v0: f64 = sqrt p2"),
        ("v0: i64 = resize p4", "v0: i64 = bitcast p4"),
        ("v0: i32 = bitcast p2", "v0: i64 = bitcast p2"),
        ("v0: val = select p0, p4, p1", "v0: val = select p0, p4, p4"),
        ("v0: val = tag.int p2", "v0: val = tag.float p2"),
        ("v0: i64 = untag.int p1", "v0: i64 = untag.int p4"),
        ("v0: i32 = is.1.1 p1", "v0: i32 = is.1.1 p4"),
        ("v0: ptr = address p3", "v0: ptr = address p4"),
        ("v0: val = load.4.8.0 p4", "v0: i64 = load.4.8.0 p4"),
        ("store.8.0.0 p3, p0", "store.4.0.0 p3, p0"),
        ("set @count p4", "set @count p1"),
        ("v0: f64 = get s0", "v0: i64 = get s0"),
        ("v0: i64 = call @callee p4", "v0: i64 = call @callee p1"),
        ("call_indirect p1", "call_indirect p3"),
    ];
    for (wrong, right) in wrong_and_right {
        rejects(&format!("b0: | {wrong} | return"), ILL_TYPED);
        accepts(&format!("b0: | {right} | return"));
    }
    rejects(&after_a_branch("v1: i64 = phi b0 p4, b1 v0"), ILL_TYPED);
    rejects("b0: | branch p1, b1, b2 | b1: | return | b2: | return", "must be an i32");
    rejects("b0: | return p1", "the result has the wrong type");
}

#[test]
fn check_7_unwind_follows_a_call() {
    let then_unwind = |code| format!("b0: | {code} | unwind b1, b2 | b1: | return | b2: | throw");
    accepts(&then_unwind("v0: i64 = call @callee p1"));
    rejects(&then_unwind("v0: i64 = call @callee p1 | set s0 v0"), "must follow a call");
    rejects(&then_unwind(""), "must follow a call");
}

#[test]
fn check_7_nothing_collects_before_an_object_is_initialized() {
    let between = |code| format!("b0: | v0: val = new.0 p1 | {code} | init.8.8.1 v0, p4 | return");
    accepts(&between(""));
    for code in ["v1: i64 = call @callee p1", "v1: val = tag.int p1", "v1: val = new.0 p1"] {
        rejects(&between(code), "may collect");
    }
}

#[test]
fn every_fault_is_reported_with_its_function_and_place() {
    let module = crate::parse(
        "fn @first() -> i64 {\nb0:\nreturn\n}
         fn @second(i64) {\nb0:\njump b1\nb1:\nv0: i32 = add p0, p0\nreturn p0\n}",
    );
    let faults: Vec<_> = verify(&module).iter().map(ToString::to_string).collect();
    let expected = [
        "@first, b0: the result has the wrong type",
        "@second, v0: its operands or result have the wrong number or types",
        "@second, b1: the result has the wrong type",
    ];
    assert_eq!(faults, expected);
}
