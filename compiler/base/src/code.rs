//! The stable code of each kind of diagnostic. A code is never reused for another meaning.

macro_rules! codes {
    ($($name:ident = $id:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code { $($name,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn id(self) -> &'static str {
                match self { $(Code::$name => $id,)* }
            }
        }
    };
}

codes! {
    UnreadableFile = "E0001",
    Encoding = "E0002",
    Limit = "E0003",
    Unsupported = "E0004",
    Internal = "E0005",
    Frozen = "E0006",
    Extension = "E0007",

    Unterminated = "E0101",
    StrayCharacter = "E0102",
    ForeignSyntax = "E0103",
    MalformedLiteral = "E0104",
    UnexpectedToken = "E0105",
    InvalidAssignment = "E0106",
    MisplacedStatement = "E0107",

    UnknownName = "E0201",
    UnknownType = "E0202",
    UnknownMember = "E0203",
    Redefinition = "E0204",
    Immutable = "E0205",
    UnknownModule = "E0206",
    NotExported = "E0207",
    AmbiguousName = "E0208",
    NotAValue = "E0209",
    InvalidJump = "E0210",

    TypeMismatch = "E0301",
    UnsupportedOperand = "E0302",
    Arguments = "E0303",
    NotExhaustive = "E0304",
    InvalidPattern = "E0305",
    InvalidDeclaration = "E0306",
    IncompleteImpl = "E0307",
    Strict = "E0308",
    ValueCount = "E0309",

    ComptimeForbidden = "E0401",
    ComptimeFailed = "E0402",
    Template = "E0403",
    Rule = "E0404",
    Unproven = "E0405",

    Effect = "E0501",
    Ownership = "E0502",
    UnsafeAccess = "E0503",

    UnusedVariable = "W0001",
    UnusedImport = "W0002",
    AssignedCopy = "W0003",
    NotUnpacked = "W0004",
    MixedOperators = "W0005",
    SwallowedCode = "W0006",
    MacroStatement = "W0007",
    DoubledBrace = "W0008",
    ReplacedFunction = "W0009",
    IndexNotUnpacked = "W0010",
    ComptimeOutput = "N0001",
}
