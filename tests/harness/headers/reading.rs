//! What no number shows: signatures, symbols, the reasons for skipping, and rough input.

use nytrix::Target;
use nytrix_headers::{Base, Header, Item, Type};

use super::CCompiler;
use crate::test::{Test, from_functions};
use crate::tools::{Tool, needing};

pub fn tests() -> Vec<Test> {
    let tests = from_functions![
        functions_have_their_types_and_symbols,
        targets_differ_in_char_long_and_labels,
        what_is_skipped_says_why,
        an_unreadable_declaration_loses_only_itself,
        deep_and_long_input_needs_little_stack,
        damaged_headers_are_read_without_a_panic,
    ];
    needing(&[Tool::Clang], tests)
}

fn read(text: &str) -> Header {
    CCompiler { tool: Tool::Clang, target: Target::X86_64Linux }.read(text)
}

fn describe(header: &mut Header, name: &str) -> String {
    let item = header.item(name);
    let spell = |ty: &Type| {
        let star = if ty.is_pointer { "*" } else { "" };
        match ty.base {
            Base::BuiltIn(name) => format!("{star}{name}"),
            Base::Layout(id) => format!("{star}{}", header.layout(id).name),
        }
    };
    match item {
        None => "nothing".to_owned(),
        Some(Item::Skipped(reason)) => reason,
        Some(Item::Constant(value)) => value.to_string(),
        Some(Item::Layout(id)) => format!("{} bytes", header.layout(id).size),
        Some(Item::Function(function)) => {
            let mut parameters: Vec<_> =
                function.parameters.iter().map(|(_, ty)| spell(ty)).collect();
            parameters.extend(function.variadic.then(|| "...".to_owned()));
            let result = function.result.as_ref().map_or(String::new(), spell);
            format!("{}({}) {result}", function.symbol, parameters.join(", ")).trim().to_owned()
        }
    }
}

/// Each line is a declaration of `it`, then `=>` and what it must be read as.
#[track_caller]
fn check_lines(common: &str, lines: &str) {
    let cases = lines.trim().lines().map(|line| line.trim().split_once(" => ").unwrap());
    let cases: Vec<_> =
        cases.enumerate().map(|(index, case)| (format!("it{index}"), case)).collect();
    let own = cases.iter().map(|(name, (text, _))| text.replace("IT", name) + "\n");
    let mut header = read(&format!("{common}\n{}", own.collect::<String>()));
    for (name, (text, expected)) in cases {
        assert_eq!(describe(&mut header, &name).replace(&name, "IT"), expected, "{text}");
    }
}

fn functions_have_their_types_and_symbols() {
    let common = "
        struct pair { int a, b; }; struct opaque; typedef int routine(char);
        typedef union { struct pair *p; long *q; } either __attribute__((transparent_union));
        enum sign { MINUS = -1 }; enum plain { ZERO }; int target(int);";
    let lines = r#"
        void IT(void); => IT()
        int IT(); => IT() i32
        long unsigned int IT(short, signed char, unsigned, long long); => IT(i16, i8, u32, int) u64
        _Bool IT(float x, double y, enum sign s, enum plain p); => IT(f32, f64, i32, u32) bool
        const char *IT(const char *restrict format, ...); => IT(ptr, ...) str
        unsigned char *IT(int items[static 4], char **); => IT(ptr, ptr) *u8
        struct pair IT(struct pair, struct pair *); => IT(pair, ptr) pair
        struct pair *IT(void); => IT() *pair
        struct opaque *IT(either); => IT(ptr) ptr
        void (*IT(int, void (*)(int), routine))(int); => IT(i32, fnptr, fnptr) fnptr
        routine IT; => IT(i8) i32
        int other(void), (IT)(long), *last; => IT(int) i32
        int IT(int); int IT(int) __asm__("" "IT_v2"); int IT(); => IT_v2(i32) i32
        extern __inline __attribute__((gnu_inline)) int IT(int x) { return x; } => IT(i32) i32
        int IT(int __attribute__((mode(DI))) x) __attribute__((nonnull, pure)); => IT(int) i32
        #define IT target => target(i32) i32"#;
    check_lines(common, lines);
}

fn targets_differ_in_char_long_and_labels() {
    let expected = [
        (Target::X86_64Linux, "_g(i8) int"),
        (Target::Aarch64Linux, "_g(u8) int"),
        (Target::Aarch64Macos, "g(i8) int"),
        (Target::X86_64Windows, "_g(i8) i32"),
    ];
    for (target, signature) in expected {
        let mut header =
            CCompiler { tool: Tool::Clang, target }.read("long f(char) __asm(\"_g\");");
        assert_eq!(describe(&mut header, "f"), signature);
    }
}

fn what_is_skipped_says_why() {
    let common =
        "struct flags { int a : 3; }; typedef float four __attribute__((vector_size(16)));";
    let lines = r#"
        extern int IT; => it is a variable
        static inline int IT(void) { return 1; } => it is `static`, so no library has it
        long double IT(void); => it returns `long double`
        int IT(__builtin_va_list); => it takes `va_list`
        int IT(unsigned __int128); => it takes `__int128`
        int IT(double _Complex); => it takes `_Complex`
        int IT(four); => it takes the attribute `vector_size`
        int IT(struct flags); => it takes `flags` by value, and not all of that can be imported
        int IT(struct never); => it takes `never`, whose size is not known
        int IT(int) __attribute__((ms_abi)); => it has the attribute `ms_abi`
        int IT(void) __attribute__((returns_twice)); => it has the attribute `returns_twice`
        int IT(void *) __asm__("_setjmp"); => it returns twice
        struct IT; => the header does not give its members; a pointer to it is a `ptr`
        struct IT { four x; }; => it holds the attribute `vector_size`
        struct IT { char x[1 << 29], y[1 << 29]; }; => it is larger than 1 GiB
        typedef unsigned long IT; => it is another name for `u64`; write that
        typedef struct flags *IT; => it is a pointer; write `ptr`
        enum { IT_before = unknown, IT }; => its value is not known
        #define IT(x) x => it is a macro with parameters
        #define IT 1.5 => it is a macro that does not reduce to an integer
        #define IT "text" => it is a macro that does not reduce to an integer
        #define IT ((void *)0) => it is a macro that does not reduce to an integer
        #define IT (1 / 0) => it is a macro that does not reduce to an integer
        #define IT (1 << 32) => it is a macro that does not reduce to an integer
        #define IT 1; int x = 2 => it is a macro that does not reduce to an integer
        #define IT IT => it is a macro that does not reduce to an integer
        #define IT => it is a macro that does not reduce to an integer
        #undef IT => nothing"#;
    check_lines(common, lines);
    assert_eq!(describe(&mut read(""), "linux"), "nothing");
}

fn an_unreadable_declaration_loses_only_itself() {
    let common = "typedef _BitInt(7) odd; struct bad { int a; @ }; enum { X = @, Y = 4, Z };";
    let lines = "
        int IT(int) @; => its declaration cannot be read
        int IT(int); => IT(i32) i32
        struct bad *IT(odd *); => IT(ptr) ptr
        int IT(odd); => it takes `odd`, whose declaration cannot be read
        int IT(undeclared); => it has `undeclared`, which is not declared
        struct IT { struct bad inner; }; => it holds `bad`, whose size is not known
        struct outer { struct IT { short s; } a; @ }; => 2 bytes
        enum { IT = Z }; => 5
        int unclosed(int; int IT(void); => IT() i32
        struct IT { int a; => its declaration cannot be read";
    check_lines(common, lines);
}

fn deep_and_long_input_needs_little_stack() {
    const MANY: usize = 20_000;
    let nest = |open: &str, middle: &str, close: &str, depth| {
        format!("{}{middle}{}", open.repeat(depth), close.repeat(depth))
    };
    let chain = |count, line: &dyn Fn(usize, usize) -> String| -> String {
        (1..=count).map(|index| line(index - 1, index) + "\n").collect()
    };
    let mut text = String::new();
    for (index, depth) in [3, 7, 50, 140, 290, 590, MANY].into_iter().enumerate() {
        let shapes = [
            ("(", "1", ")"),
            ("- ", "1", ""),
            ("1 + ", "1", ""),
            ("(int)", "1", ""),
            ("1 ? 1, ", "1", " : 0"),
            ("1 ? 1 : ", "1", ""),
            ("x = ", "1", ""),
            ("sizeof(char[", "1", "])"),
            ("(char[", "@", "])"),
        ];
        for (shape, (open, middle, close)) in shapes.into_iter().enumerate() {
            text +=
                &format!("enum {{ e{index}_{shape} = {} }};\n", nest(open, middle, close, depth));
        }
        text += &format!("int {};\n", nest("(*", "p", ")", depth));
        text += &format!("void f({});\n", nest("int (*)(", "@", ")", depth));
    }
    text += &format!("struct deep {{ {} }};\n", nest("struct { ", "int x;", " } y;", MANY / 4));
    text += "typedef int t0;\n#define m0 1\n#define twice0 1\n#define call0 1\n#define same(x) x\n";
    text += &chain(MANY / 4, &|last, next| format!("typedef t{last} *t{next};"));
    text += &chain(MANY, &|last, next| format!("#define m{next} m{last}"));
    text += &chain(60, &|last, next| format!("#define twice{next} twice{last} + twice{last}"));
    text += &chain(MANY, &|last, next| format!("#define call{next} same(call{last})"));
    text += &format!("t{} last(void);\n", MANY / 4);

    let on_small_stack = std::thread::Builder::new().stack_size(1 << 20).spawn(move || {
        let mut header = read(&text);
        let names =
            ["e2_0", "e3_2", "e6_0", "deep", "m20000", "twice4", "twice60", "call20000", "last"];
        names.map(|name| describe(&mut header, name))
    });
    let too_far = "the macro is malformed, or expands too far";
    let too_deep = "it holds `struct { ... }`, whose size is not known";
    assert_eq!(
        on_small_stack.unwrap().join().unwrap(),
        [
            "1",
            "141",
            "its value is not known",
            too_deep,
            "1",
            "16",
            too_far,
            too_far,
            "last() *ptr"
        ]
    );
}

/// Words are dropped from the preprocessor's answer, which no real one would let through.
fn damaged_headers_are_read_without_a_panic() {
    struct Answer(String);
    impl nytrix::Files for Answer {
        fn read(&self, _: &str) -> Result<Vec<u8>, nytrix::ReadError> {
            Err(nytrix::ReadError::NotFound)
        }
        fn preprocess(&self, _: &str, _: Target) -> Result<Vec<u8>, String> {
            Ok(format!("#pragma nytrix start\nenum {{ FIRST = 7 }};\n{}", self.0).into_bytes())
        }
    }
    let text = crate::read_text("tests/programs/awkward.h");
    let pieces: Vec<_> = text.split_inclusive([' ', '(', ')', '{', ',', '[']).collect();
    for period in 2..60 {
        let kept = pieces.iter().enumerate().filter(|(index, _)| index % period != 0);
        let files = Answer(kept.map(|(_, piece)| *piece).collect());
        let header = nytrix_headers::Spelling::system(&files, "any.h").unwrap();
        let target = Target::X86_64Linux;
        let request =
            nytrix_headers::Request { target, macros: &[], earlier: &[], header: &header };
        let mut header = nytrix_headers::include(&files, &request).unwrap();
        for name in header.names().cloned().collect::<Vec<_>>() {
            describe(&mut header, &name);
        }
        assert_eq!(describe(&mut header, "FIRST"), "7");
    }
}
