//! Which of the user's names can stand in C.

/// The keywords of C and C++, and some macros of the usual headers.
const RESERVED: &str = "EOF NULL SIZE_MAX alignas alignof and and_eq asm assert auto bitand bitor bool break case \
    catch char char8_t char16_t char32_t class co_await co_return co_yield compl complex concept \
    const const_cast consteval constexpr constinit continue decltype default delete do double \
    dynamic_cast else enum errno explicit export extern false float for friend goto if inline int \
    linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
    protected public register reinterpret_cast requires restrict return short signed sizeof \
    static static_assert static_cast stderr stdin stdout struct switch template this thread_local \
    throw true try typedef typeid typename typeof typeof_unqual union unix unsigned using virtual \
    void volatile while xor xor_eq";

/// A backend may call these without the module importing them.
const ALWAYS_TAKEN: &str = "main memcpy memmove memset memcmp bcmp bzero strlen sqrt sqrtf floor \
    floorf ceil ceilf trunc truncf";

pub(crate) fn is_usable(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_standard = name.ends_with("_t") && name.trim_start_matches('u').starts_with("int");
    let is_limit = name.contains("INT") && (name.ends_with("_MAX") || name.ends_with("_MIN"));
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(is_plain)
        && !(is_standard || is_limit)
        && !RESERVED.split(' ').any(|word| word == name)
}

pub(crate) fn is_always_taken(name: &str) -> bool {
    ALWAYS_TAKEN.split(' ').any(|word| word == name)
}

/// A block comment that no text can end early.
pub(crate) fn comment(text: &str) -> String {
    let mut safe = String::new();
    for c in text.trim().chars() {
        if matches!(
            (safe.chars().next_back(), c),
            (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')
        ) {
            safe.push(' ');
        }
        safe.push(if c.is_control() && c != '\n' { ' ' } else { c });
    }
    let lines: Vec<_> = safe.lines().map(str::trim).collect();
    format!("/* {} */\n", lines.join("\n * "))
}
