def SLOTS = 12
static_assert(SLOTS % 8 == 0, "slots come in eights")
