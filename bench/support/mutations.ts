// Small mistakes to plant in a line of real code.
export type Mutations = ReadonlyArray<readonly [RegExp, string]>;

const COMMENT = /^\s*(?:\/\/|\/\*|\*|#|>>>|\.\.\.)/;
const STATEMENT =
  /^\s*(?:\} )?(?:(?:if|elif|else if|elsif|unless|while|for|return)\b.*[(=<>]|[\w.$>:[\]-]+(?: \w+){0,2} [-+:]?= |[\w.$>-]+\()/;

export const MUTATIONS: Mutations = [
  [/ ==(=?) /, " !=$1 "],
  [/ !=(=?) /, " ==$1 "],
  [/ ([<>])= /, " $1 "],
  [/ ([<>]) /, " $1= "],
  [/ && /, " || "],
  [/ \|\| /, " && "],
  [/ \+ /, " - "],
  [/ - /, " + "],
  [/\b(if \(?)(?:!|not )/, "$1"],
  [/\btrue\b/, "false"],
  [/\bTrue\b/, "False"],
  [/([ ([])0\b(?!\.)/, "$11"],
  [/\bawait /, ""],
  [/\((\w+), (\w+)\)/, "($2, $1)"],
];

/** Each wrong version of a line. A line that is no statement has none. */
export function mutantsOf(code: string, mutations = MUTATIONS) {
  if (COMMENT.test(code) || !STATEMENT.test(code)) return [];
  const statement = code.split(/ (?:\/\/|#) /)[0]!;
  return mutations.filter(([pattern]) => pattern.test(statement)).map((each) => code.replace(...each));
}
