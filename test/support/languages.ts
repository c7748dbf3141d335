/**
 * The same program in many languages: `placeOrder` calls `applyCoupon` under a condition, and that calls `roundCents`,
 * which another file defines. `guard` is the condition's line.
 */
const braces = (head: (name: string) => string, { open = "", close = "", end = ";", test = "(due > 9)" } = {}) => ({
  shop: `${open}${head("placeOrder")} {\n  // applyCoupon is optional\n  log(1)${end}\n  if ${test} {\n    return applyCoupon(due)${end}\n  }\n  return 0${end}\n}\n\n${head("applyCoupon")} {\n  return roundCents(due)${end}\n}\n${close}`,
  money: `${open.replace("Shop", "Money")}${head("roundCents")} {\n  return 100${end}\n}\n${close}`,
  guard: `if ${test} {`,
});

const keywords = (head: (name: string) => string, guard: string, end: string, call = "(due)") => ({
  shop: `${head("placeOrder")}\n  # applyCoupon is optional\n  log${call}\n  ${guard}\n    applyCoupon${call}\n${end && `  ${end === "}" ? "fi" : end}\n${end}\n`}\n${head("applyCoupon")}\n  roundCents${call}\n${end}\n`,
  money: `${head("roundCents")}\n  100\n${end}\n`,
  guard,
});

const inClass = { open: "class Shop {\n", close: "}\n" };
const indented = (program: ReturnType<typeof braces>) => {
  const indent = (text: string) => text.replace(/(?<=\n)(?=.*\n.*\n)(?=.)/g, "  ");
  return { ...program, shop: indent(program.shop), money: indent(program.money) };
};
const plain = { end: "", test: "due > 9" };

export const LANGUAGES = {
  sh: keywords((name) => `${name}() {`, 'if [ "$1" -gt 9 ]; then', "}", ' "$1"'),
  c: braces((name) => `int ${name}(int due)`),
  cpp: braces((name) => `int Shop::${name}(int due)`),
  cs: indented(braces((name) => `public int ${name}(int due)`, inClass)),
  go: braces((name) => `func ${name}(due int) int`, { ...plain, open: "package shop\n\n" }),
  java: indented(braces((name) => `static int ${name}(int due)`, inClass)),
  js: braces((name) => `export function ${name}(due, options = {})`),
  php: braces((name) => `function ${name}($due)`, { open: "<?php\n" }),
  py: keywords((name) => `def ${name}(due):`, "if due > 9:", ""),
  rb: keywords((name) => `def ${name}(due)`, "if due > 9", "end", " due"),
  rs: braces((name) => `pub fn ${name}<'a>(due: &'a u32) -> u32`, { test: "due > 9" }),
  ts: braces((name) => `export const ${name} = (due: number) =>`),
  tsx: braces((name) => `export function ${name}(due: number)`),
  ex: keywords((name) => `def ${name}(due) do`, "if due > 9 do", "end"),
  kt: braces((name) => `fun <T> List<T>.${name}(due: Int): Int`, { end: "" }),
  swift: braces((name) => `func ${name}(_ due: Int) -> Int`, plain),
};
