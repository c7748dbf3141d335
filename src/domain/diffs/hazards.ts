const anyOf = (patterns: ReadonlyArray<RegExp>) => new RegExp(patterns.map(({ source }) => source).join("|"), "i");

export const SKIPPED_TEST =
  /\b(?:it|test|describe)\.(?:only|skip|todo)\b|\bx(?:it|describe)\b|(?:mark|unittest)\.(?:skip|xfail)|@(?:ignore|disabled)\b|\bt\.skip(?:now|f)?\(|#\[ignore|markTestSkipped/i;

export const ASSERTION =
  /assert|\bexpect\b|\b(?:should|must|wont|refute)[_.( ]|\braises\b|\brequire\.\w|\bt\.(?:Error|Fatal|is|equal)/i;

/** In a CI job: what gives it more power. */
export const GRANT = /\bpermissions:|: ["']?write(?:-all)?\b|\bsecrets[.:]|\bself-hosted\b|\bworkflow_run\b|\bsudo\b/;

/** What a reviewer wants to see wherever it is added. Every repeat is bounded, so no line takes long. */
export const HAZARD = anyOf([
  // Left behind by a merge or by debugging.
  /^(?:<{7}|>{7}) |\bdebugger\b|\bbreakpoint\(\)|\bset_trace\(|\bdbg!\(|\bif \(?(?:false|true|0)\b ?[):{&|]/,
  // A test or a check switched off.
  SKIPPED_TEST,
  /--no-verify|continue-on-error: true|\|\| true\b|\bnosec\b|csrf_exempt|\bpermitAll\b|AllowAnonymous/,
  // Text that becomes code, a command, a query or a page.
  /(?<![.\w])(?:eval|exec|execSync|system|popen|unserialize)\(|\bos\.(?:system|popen)\(|new Function\(|shell ?[=:] ?true/,
  /\bpickle\.loads?\(|\byaml\.(?:unsafe_)?load\(|\binnerHTML\b|\bmark_safe\(|\| ?(?:ba)?sh\b/,
  /\b(?:select .{1,80} from|insert into|update \w{1,40} set|delete from)\b.{0,120}(?:["'] ?[+%]|\$\{|\{\w{1,40}\}|\.format\()/,
  // Weakened transport, hashing or access.
  /(?:verify\w{0,12}|rejectUnauthorized|secure|httpOnly|check_hostname)["']? ?[=:] ?false|SkipVerify: +true/,
  /\b(?:md5|sha1)\b|\b0?o?777\b|0\.0\.0\.0|allow-origin.{1,6}\*|privileged: true|pull_request_target/,
  /(?:password|secret|api_?key|token)["']? ?[=:] ?["'][^"'\s]{8}|\b(?:log|print)\w{0,8}[.(].{0,80}(?:password|secret)/,
  // An error swallowed, or data destroyed.
  /\bcatch ?(?:\([^)]{0,60}\))? ?\{ ?\}|\bexcept(?: \w{0,4}Exception)?: ?(?:pass)?$|\.catch\(\(\) => (?:\{ ?\}|null)|\b_ = err\b/,
  /\b(?:drop (?:table|column|database)|truncate table)\b|\brm -[rf]{2}\b|push (?:-f|--force)\b|\bunsafe \{/,
]);

/** Code that keeps other code safe, so that taking it away is a risk. Looked for anywhere in a name. */
export const GUARD = anyOf([
  /\b(?:if|unless|throw|raise|return|break|continue|await|defer|finally|catch|except|with|where|limit|not)\b/,
  /assert|valid|verif|check|ensure|require|sanit|escape|quote|auth|permi|(?<!b)lock|mutex|synchroni[sz]ed|atomic/,
  /close|release|free|dispose|clear|cancel|abort|flush|commit|rollback|timeout|copy|clone|\bm(?:in|ax)\b/,
]);

export const BRANCH = /\b(?:if|unless|else|return|break|continue|throw|raise|goto|exit)\b/;

/** A line that compares or calculates, and does not only declare or hand on. */
export const COMPUTES = /\b(?:if|elif|unless|while)\b| (?:[-+*/%<>]=?|[=!]==?|&&|\|\|) /;

/** One token that decides what code does: an operator, a number, a truth value or a word of control. */
export const DECISIVE =
  /^(?:[-+*/%&|^<>=!]=?=?|&&|\|\||\?[?.]|\+\+|--|<<|\d.*|true|false|null|nil|none|undefined|not|and|or|is|in|await|break|continue|return|throw|raise|if|else|elif|while|any|all|some|every|min|max)$/i;

export const IMPORT =
  /^\s*(?:import\b|from \S+ import\b|export .{1,200} from ["']|use [\w:]+|using [\w.]+;|#include\b|package )/;

export const OUTPUT = /^\s*(?:console|log|logger|logging|_?log(?:ger)?|self\.log(?:ger)?|this\.log(?:ger)?)\.\w+\(/i;
