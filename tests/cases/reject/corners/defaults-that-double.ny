;; No default needs itself, but each doubles the work.
layout record L0 { i32 x = 1 } ;; error: too many
layout record L1 { *L0 a = L0(), *L0 b = L0() }
layout record L2 { *L1 a = L1(), *L1 b = L1() }
layout record L3 { *L2 a = L2(), *L2 b = L2() }
layout record L4 { *L3 a = L3(), *L3 b = L3() }
layout record L5 { *L4 a = L4(), *L4 b = L4() }
layout record L6 { *L5 a = L5(), *L5 b = L5() }
layout record L7 { *L6 a = L6(), *L6 b = L6() }
layout record L8 { *L7 a = L7(), *L7 b = L7() }
layout record L9 { *L8 a = L8(), *L8 b = L8() }
layout record L10 { *L9 a = L9(), *L9 b = L9() }
layout record L11 { *L10 a = L10(), *L10 b = L10() }
layout record L12 { *L11 a = L11(), *L11 b = L11() }
layout record L13 { *L12 a = L12(), *L12 b = L12() }
layout record L14 { *L13 a = L13(), *L13 b = L13() }
layout record L15 { *L14 a = L14(), *L14 b = L14() }
layout record L16 { *L15 a = L15(), *L15 b = L15() }
layout record L17 { *L16 a = L16(), *L16 b = L16() }
layout record L18 { *L17 a = L17(), *L17 b = L17() }
print(L18())
