// Build tools' scripts and encoded keys tell a reader little. A review names them, and quotes them with room to spare.
import { Number as Numbers } from "effect";
import type { Passage } from "../reply/passage.ts";
import { formatOf } from "../text/formats.ts";
import { plural } from "../text/plural.ts";
import type { Line } from "./meaning.ts";
import { bytesOf } from "./quotes.ts";
import type { RankedHunk } from "./ranking.ts";
import type { Hunk } from "./survey.ts";

const BASE64_LINE = /^\s*(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/]{60,80}$/;
const ARMOUR_LINE = /^\s*(?:[A-Za-z\d+/=]*|-----(?:BEGIN|END) [A-Z\d ]+-----)$/;

/** Whether some changes are to an encoded block and nothing else. In code, a key is a value like any other. */
export const isEncoded = (path: string | undefined, lines: ReadonlyArray<Line>) => {
  const changed = lines.filter(({ kind }) => kind !== "context");
  return (
    formatOf(path) !== "code" &&
    changed.every(({ code }) => ARMOUR_LINE.test(code)) &&
    changed.filter(({ code }) => BASE64_LINE.test(code)).length * 2 > changed.length
  );
};

/** Counts each file's machine-written changes. */
export const machineWrittenCounter = () => {
  const counts = new Map<string | undefined, number>();
  const changesIn = ({ lines }: Hunk) => lines.filter(({ kind }) => kind !== "context").length;
  return {
    take(hunk: Hunk) {
      if (hunk.kind === "machine-written") counts.set(hunk.path, (counts.get(hunk.path) ?? 0) + changesIn(hunk));
    },
    /** An entry for each file that has some beside the `quoted` ones. */
    entries: (quoted: ReadonlyArray<RankedHunk>) =>
      [...counts].flatMap(([path, count]): ReadonlyArray<Passage> => {
        const own = quoted.filter(({ hunk }) => hunk.path === path && hunk.kind === "machine-written");
        const left = count - Numbers.sumAll(own.map(({ hunk }) => changesIn(hunk)));
        const note = `${plural(left, "changed line")} of a generated script or an encoded key, not quoted`;
        return left > 0 ? [{ path, note, text: "", score: 2, needed: true }] : [];
      }),
  };
};

/** The machine-written pieces of the files that fit in `room` whole. */
export const machineWrittenWithin = (pieces: ReadonlyArray<RankedHunk>, room: number) =>
  [
    ...Map.groupBy(
      pieces.filter(({ hunk }) => hunk.kind === "machine-written"),
      ({ hunk }) => hunk.path,
    ).values(),
  ]
    .filter((own) => {
      const bytes = Numbers.sumAll(own.map((piece) => bytesOf(piece, "whole")));
      return bytes <= room && (room -= bytes) >= 0;
    })
    .flat();
