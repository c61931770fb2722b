//! Templates: instructions, in which a `$` starts an operand.

use nytrix_base::Arch;

/// Checks a template, and ends each of its lines with a comment that names `place`. LLVM quotes the
/// line of an instruction that it refuses, and so says where that was written.
pub fn prepare_template(
    template: &str,
    operands: usize,
    place: &str,
    arch: Arch,
) -> Result<String, String> {
    check_template(template, operands, arch)?;
    let is_special = |it: char| !it.is_alphanumeric() && !"/.:-_ ".contains(it);
    let place = place.replace(is_special, "?");
    let comment = if arch == Arch::Aarch64 { "//" } else { "#" };
    let noted = |line| format!("{line} {comment} at {place}");
    Ok(template.lines().map(noted).collect::<Vec<_>>().join("\n"))
}

fn check_template(template: &str, operands: usize, arch: Arch) -> Result<(), String> {
    if template.contains('\0') {
        return Err("a template cannot hold a NUL".to_owned());
    }
    let mut rest = template;
    while let Some((_, after)) = rest.split_once('$') {
        if let Some(after) = after.strip_prefix('$').or(after.strip_prefix("{:uid}")) {
            rest = after;
            continue;
        }
        let reference;
        (reference, rest) = split_reference(after);
        check_reference(reference, operands, arch)?;
    }
    Ok(())
}

/// The `1` of `$1` or the `1:w` of `${1:w}`, and what follows.
fn split_reference(text: &str) -> (&str, &str) {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let braced = text.strip_prefix('{').and_then(|inner| inner.split_once('}'));
    braced.unwrap_or(text.split_at(digits))
}

fn check_reference(reference: &str, operands: usize, arch: Arch) -> Result<(), String> {
    let modifiers: &[&str] = match arch {
        Arch::Aarch64 => &["w", "x", "c", "n"],
        _ => &["b", "w", "k", "q", "c", "n"],
    };
    let number = match reference.split_once(':') {
        Some((_, modifier)) if !modifiers.contains(&modifier) => {
            let known = modifiers.join("`, `");
            return Err(format!("unknown modifier `{modifier}`: {} has `{known}`", arch.name()));
        }
        Some((number, _)) => number,
        None => reference,
    };
    if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("a `$` starts an operand, such as `$0`; `$$` is a dollar sign".to_owned());
    }
    if number.parse().is_ok_and(|number: usize| number < operands) {
        return Ok(());
    }
    Err(format!("this `asm` has no operand `${number}`; the number is written `$${number}`"))
}
