"""Writes the .in and .out files of the judged cases in this folder, from Python's own answers.

    python3 judge.py                     the files as they are committed
    python3 judge.py FOLDER SCALE SEED   SCALE times as many questions, for a longer run by hand
"""

import math
import random
import struct
import sys
from decimal import Decimal, getcontext
from pathlib import Path

sys.set_int_max_str_digits(0)
getcontext().prec = 2000


def integer(limbs):
    """Favours the limbs that make carries and bad quotient estimates likely."""
    edges = [0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF]
    share_of_edges = random.choice([0, 0.7, 1])
    value = 0
    for _ in range(limbs):
        edge = random.random() < share_of_edges
        value = value << 32 | (random.choice(edges) if edge else random.getrandbits(32))
    return random.choice([value, -value])


def integers(scale):
    sizes = [(random.randint(0, 4), random.randint(1, 3)) for _ in range(60 * scale)]
    sizes += [(random.randint(200, 400), random.randint(50, 200)) for _ in range(3 * scale)]
    for left, right in sizes:
        a, b, shift = integer(left), integer(right) or -1, random.randint(0, 130)
        quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
        results = [a + b, a - b, a * b, quotient, a % b, a & b, a | b, a ^ b, ~a]
        results += [a << shift, a >> shift, b ** (shift % 4)]
        yield f"{a} {b} {shift}", " ".join(abridged(str(n)) for n in results)


def abridged(digits):
    if len(digits) <= 40:
        return digits
    return f"#{int.from_bytes(digits.encode(), 'big') % 1000000007}"


def any_float():
    while not math.isfinite(x := struct.unpack("d", random.randbytes(8))[0]):
        pass
    return x


def everyday_float():
    return round(random.uniform(-10, 10) * 10 ** random.randint(-3, 6), random.randint(0, 17))


def as_javascript(x):
    if not math.isfinite(x):
        return str(x)
    shortest = Decimal(repr(x)).normalize()
    return f"{shortest:f}" if -7 < shortest.adjusted() < 21 else f"{shortest:e}"


def floats(scale):
    texts = ["5e-324", "2.4703282292062327e-324", "2.4703282292062328e-324", "1e-400", "-0.0"]
    texts += ["2.2250738585072011e-308", "1.7976931348623158e308", "1.7976931348623159e308"]
    texts += ["1e21", "1e20", "1e-6", "1e-7", "1e23", "9007199254740993", "1e99999999999999999999"]
    for _ in range(30 * scale):
        texts += [repr(any_float()), repr(everyday_float()), f"{any_float():.25e}"]
        texts.append(repr(2.0 ** random.randint(-1074, 1023)))
    for _ in range(3 * scale):
        x = random.choice([any_float, everyday_float])()
        tie = (Decimal(x) + Decimal(math.nextafter(x, 0))) / 2
        nudge = tie.scaleb(-800)
        texts += [f"{tie:e}", f"{tie + nudge:e}", f"{tie - nudge:e}"]
    for text in texts:
        yield text, as_javascript(float(text))


INTEGER_SPECS = ["+,", "012,", "#x", "#012_X", "*^#9o", "=+12_b", " d", ".1f", ".2e"]
FLOAT_SPECS = [".0f", ".3f", "+014,.2f", "#.0e", ".20e", "E", "g", ".3g", "#.3G", "é<12.1%"]


def formats(scale):
    for _ in range(12 * scale):
        n = integer(random.randint(0, 3)) >> random.randint(0, 30)
        yield f"int {n}", "|".join(format(n, spec) for spec in INTEGER_SPECS)
    values = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.9995, 999.5, 1e-5, 5e-324, math.inf, math.nan]
    values += [everyday_float() for _ in range(20 * scale)] + [any_float() for _ in range(scale)]
    for x in values:
        yield f"float {x!r}", "|".join(format(x, spec) for spec in FLOAT_SPECS)


def elementary_arguments():
    near, unit = random.uniform(-10, 10), random.uniform(-1, 1)
    for name in ["sin", "cos", "tan", "atan"]:
        for x in [near, any_float(), random.randint(1, 10**6) * math.pi / 2]:
            yield name, [x]
    for name in ["log", "log2", "log10"]:
        for x in [abs(any_float()), 1 + unit / 4]:
            yield name, [x]
    yield from [("exp", [near]), ("exp", [random.uniform(-745, 709)])]
    yield from [("asin", [unit]), ("acos", [unit]), ("atan2", [near, unit])]
    yield from [("atan2", [any_float(), any_float()]), ("fmod", [any_float(), near])]
    yield "pow", [near, float(random.randint(-30, 30))]
    yield "pow", [abs(near), random.uniform(-700, 700) / math.log(abs(near))]


def elementary(scale):
    """The answer is part of the question here, since it may be off by one unit."""
    for _ in range(8 * scale):
        for name, arguments in elementary_arguments():
            answer = getattr(math, name)(*arguments)
            numbers = [answer, math.ulp(answer), *arguments]
            yield " ".join([name, *map(repr, numbers)]), f"{name} agrees"


def main(folder=Path(__file__).parent, scale=1, seed=1):
    for case in [integers, floats, formats, elementary]:
        random.seed(int(seed))
        questions, answers = zip(*case(int(scale)))
        for suffix, lines in [("in", questions), ("out", answers)]:
            path = Path(folder, f"judged-{case.__name__}.{suffix}")
            path.write_text("\n".join(lines) + "\n", encoding="utf-8")


main(*sys.argv[1:])
