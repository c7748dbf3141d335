import { zipSync } from "fflate";
import { expect, it } from "vitest";
import { archiveProblem } from "../../../src/layers/documents/archive.ts";

const archive = () => Buffer.from(zipSync({ "a.xml": new Uint8Array(3_000_000) }));

it("lets an archive within the limit through", () => {
  expect(archiveProblem(archive(), 3_000_000)).toBeUndefined();
});

it("refuses an archive that unpacks past the limit", () => {
  expect(archiveProblem(archive(), 2_000_000)).toBe("unpacks to more than the limit of 2 MB.");
});

it("does not believe the sizes that an archive declares", () => {
  const understated = archive();
  understated.writeUInt32LE(10, 22);
  understated.writeUInt32LE(10, understated.lastIndexOf("PK\x01\x02") + 24);
  expect(archiveProblem(understated, 2_000_000)).toMatch(/limit of 2 MB/);
});

it.each([
  ["empty", Buffer.alloc(0)],
  ["damaged", archive().subarray(0, 500)],
  ["damaged", Buffer.from("plain text under an Office name")],
  ["encrypted", Buffer.from("d0cf11e0a1b11ae1", "hex")],
])("says that a file is %s", (cause, bytes) => {
  expect(archiveProblem(bytes, 5_000_000)).toContain(cause);
});
