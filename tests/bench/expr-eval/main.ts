// Random expression trees, evaluated by walking them and again after compiling them to closures.
// AssemblyScript has no capturing closures, so each closure is an object with a virtual method.
const TREES = 400;
const DEPTH = 8;
const INPUTS = 500;
const MASK: i64 = 0xfffff;

type Env = StaticArray<i64>;

enum Kind { Num, Var, Add, Mul, Xor, IfOdd }

class Expr {
  constructor(
    public kind: Kind,
    public value: i64,
    public a: Expr | null = null,
    public b: Expr | null = null,
    public c: Expr | null = null
  ) {}
}

let seed: i64 = 20240229;

function randomBelow(bound: i64): i64 {
  seed = seed * 48271 % 2147483647;
  return seed % bound;
}

function randomExpr(depth: i64): Expr {
  const kind = i32(depth == 0 ? randomBelow(2) : 2 + randomBelow(4));
  if (kind == Kind.Num) return new Expr(kind, randomBelow(1000));
  if (kind == Kind.Var) return new Expr(kind, randomBelow(4));
  const a = randomExpr(depth - 1);
  const b = randomExpr(randomBelow(4) == 0 ? depth / 2 : depth - 1);
  if (kind != Kind.IfOdd) return new Expr(kind, 0, a, b);
  return new Expr(kind, 0, a, b, randomExpr(depth - 1));
}

function walk(expr: Expr, env: Env): i64 {
  switch (expr.kind) {
    case Kind.Num: return expr.value;
    case Kind.Var: return env[i32(expr.value)];
    case Kind.Add: return (walk(expr.a!, env) + walk(expr.b!, env)) & MASK;
    case Kind.Mul: return (walk(expr.a!, env) * walk(expr.b!, env) + 1) & MASK;
    case Kind.Xor: return walk(expr.a!, env) ^ walk(expr.b!, env);
    default: return (walk(expr.a!, env) & 1) == 1 ? walk(expr.b!, env) : walk(expr.c!, env);
  }
}

abstract class Code {
  abstract run(env: Env): i64;
}

class NumCode extends Code {
  constructor(public value: i64) { super(); }
  run(_env: Env): i64 { return this.value; }
}

class VarCode extends Code {
  constructor(public slot: i32) { super(); }
  run(env: Env): i64 { return env[this.slot]; }
}

class AddCode extends Code {
  constructor(public a: Code, public b: Code) { super(); }
  run(env: Env): i64 { return (this.a.run(env) + this.b.run(env)) & MASK; }
}

class MulCode extends Code {
  constructor(public a: Code, public b: Code) { super(); }
  run(env: Env): i64 { return (this.a.run(env) * this.b.run(env) + 1) & MASK; }
}

class XorCode extends Code {
  constructor(public a: Code, public b: Code) { super(); }
  run(env: Env): i64 { return this.a.run(env) ^ this.b.run(env); }
}

class IfOddCode extends Code {
  constructor(public test: Code, public yes: Code, public no: Code) { super(); }
  run(env: Env): i64 { return (this.test.run(env) & 1) == 1 ? this.yes.run(env) : this.no.run(env); }
}

function compile(expr: Expr): Code {
  switch (expr.kind) {
    case Kind.Num: return new NumCode(expr.value);
    case Kind.Var: return new VarCode(i32(expr.value));
    case Kind.Add: return new AddCode(compile(expr.a!), compile(expr.b!));
    case Kind.Mul: return new MulCode(compile(expr.a!), compile(expr.b!));
    case Kind.Xor: return new XorCode(compile(expr.a!), compile(expr.b!));
    default: return new IfOddCode(compile(expr.a!), compile(expr.b!), compile(expr.c!));
  }
}

export function main(): void {
  const env: Env = [1, 2, 3, 4];
  let walked: i64 = 0, called: i64 = 0;
  for (let t = 0; t < TREES; t++) {
    const expr = randomExpr(DEPTH);
    const code = compile(expr);
    for (let i = 0; i < INPUTS; i++) {
      env[i & 3] = randomBelow(MASK);
      walked = (walked * 31 + walk(expr, env)) & 0xffffffff;
      called = (called * 33 + code.run(env)) & 0xffffffff;
    }
  }
  console.log(walked.toString());
  console.log(called.toString());
}
