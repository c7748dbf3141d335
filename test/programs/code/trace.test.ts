import { afterAll, beforeAll, expect, it } from "vitest";
import { filler, finder } from "../../support/discovery.ts";
import { scratch } from "../../support/scratch.ts";

const php = (...lines: string[]) => `<?php\n${lines.join("\n")}\n`;
const method = (head: string, ...body: string[]) =>
  [`    public ${head}`, "    {", ...body.map((line) => `        ${line}`), "    }"].join("\n");
const type = (head: string, ...members: string[]) => php(head, "{", ...members, "}");

const LOOKUPS = ["Phone", "Alias", "Zip", "Badge", "Mail", "Chip"].map((name) => `By${name}`);

const files = {
  ...filler(30),
  "post/Parcel.php": type(
    "class Parcel",
    method("function dispatch()", "$this->setState(2);", "return Router::pickDepot($this->label);"),
    method("function setState($state)", "$this->state = $state;"),
  ),
  "post/Truck.php": type("class Truck", method("function pickDepot()", "return Router::pickDepot($this->plate);")),
  "post/Router.php": type(
    "class Router",
    method("function __construct()", ...LOOKUPS.map((name) => `$this->lookups[] = new ${name}();`)),
    method("static function pickDepot($label)", "return self::shared()->askAround($label);"),
    method("function askAround($label)", "foreach ($this->lookups as $lookup) {", "    $lookup->seek($label);", "}"),
  ),
  "post/ways/DepotLookup.php": type("interface DepotLookup", "    public function seek($label);"),
  ...Object.fromEntries(
    LOOKUPS.map((name) => [
      `post/ways/${name}.php`,
      type(`class ${name} implements DepotLookup`, method("function seek($label)", "return strrev($label);")),
    ]),
  ),
  "mill/mill.js": `class Mill {
  constructor() {
    this.halt = this.halt.bind(this);
  }

  halt() {
    drainHopper(this.hopper);
  }
}

function drainHopper(hopper) {
  hopper.splice(0);
}
`,
  "mill/tag.js":
    "function tagSack(sack) {\n  return `Net ${netGrams(sack)}`;\n}\n\nfunction netGrams(sack) {\n  return sack.gross - 40;\n}\n",
  "loom/Loom.java": `class Loom {
    void weave(Yarn yarn) throws Snag {
        tieOff(yarn);
    }

    static void tieOff(Yarn yarn)
        throws Snag {
        yarn.knot(2);
    }
}
`,
  "oven/oven.ts": `export class Oven {
  constructor(private readonly guard: Thermostat) {}

  bake(heat: number) {
    return this.guard.check(heat);
  }
}
`,
  "oven/kinds.ts": `export class Bimetal implements Thermostat {
  check(heat: number) {
    return Math.min(heat, 250);
  }
}

export class GuardRoster {
  check(day: number) {
    return Math.max(day, 1);
  }
}
`,
};

const box = scratch({ files });
let server: Awaited<ReturnType<typeof finder>>;

beforeAll(async () => {
  server = await finder(box);
});
afterAll(box.close);

const traced = async (...symbols: string[]) => {
  const { evidence } = await server.call("find_relevant_context", { symbols, trace: true, max_bytes: 12_000 });
  const hops = evidence.filter(({ note }) => note?.startsWith("hop"));
  return { evidence, hops, names: hops.map(({ symbol }) => symbol) };
};

it("goes on past the last symbol into the implementations, in their registered order and without a setter", async () => {
  const { names, evidence } = await traced("dispatch", "Router.pickDepot");
  expect(names).toEqual([
    "Parcel.dispatch",
    "Router.pickDepot",
    "Router.askAround",
    ...LOOKUPS.map((name) => `${name}.seek`),
  ]);
  expect(evidence).toContainEqual(
    expect.objectContaining({
      note: "lists the types of 4, 5, 6, 7, 8, 9",
      text: expect.stringContaining("new ByZip"),
    }),
  );
});

it("takes a namesake in another class neither for the start nor for a callee", async () => {
  const { hops } = await traced("pickDepot", "dispatch");
  expect([hops[0].symbol, hops.at(-1)]).toMatchObject([
    "Parcel.dispatch",
    { symbol: "Truck.pickDepot", note: expect.stringMatching(/^hop \d+, leads to 2$/) },
  ]);
});

it("does not start at a constructor that only binds the method", async () => {
  expect((await traced("halt")).names).toEqual(["Mill.halt", "drainHopper"]);
});

it("goes by a receiver's declared type rather than by its name", async () => {
  expect((await traced("bake")).names).toEqual(["Oven.bake", "Bimetal.check"]);
});

it("reaches a method whose body opens on the line of its throws clause", async () => {
  expect((await traced("weave")).names).toEqual(["Loom.weave", "Loom.tieOff"]);
});

it("follows a call inside a template string", async () => {
  expect((await traced("tagSack")).names).toEqual(["tagSack", "netGrams"]);
});
