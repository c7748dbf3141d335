import { expect, it } from "vitest";
import { parseGitRange } from "../../../src/domain/diffs/git-range.ts";

it("reads two revisions as git diff does", () => expect(parseGitRange("v1 HEAD")).toEqual(parseGitRange("v1..HEAD")));

it.each(["main@{1 day ago}", "main@{last week}", ":/fix cart"])("keeps the space in %s", (name) =>
  expect(parseGitRange(name)).toEqual({ kind: "branch", name }),
);

it("refuses an option in second place", () => expect(parseGitRange("HEAD --output=x")).toBeUndefined());
