import { expect, test } from "vitest";
import { weakenGlibcNeed } from "../../../src/domain/dashboard/glibc.ts";
import { drawIcon, explainTrayFailure, ICON_SIZE, trayFace, widgetRules } from "../../../src/domain/dashboard/tray.ts";
import { attempt, live } from "./rows.ts";

test("the menu marks the cap, and a call changes only the icon and the tooltip", () => {
  const [idle, busy] = [trayFace(live([])), trayFace(live([], [attempt()]))];
  expect(idle.menu).toContainEqual({ label: "● Medium", id: "Medium" });
  expect(busy).toEqual({ health: "busy", tooltip: "LocalAgentBridge: Running analyze_code on small", menu: idle.menu });
});

test("the widget hides after the delay, unless it is kept open or a call is running", () => {
  expect(widgetRules(live([], [], { autoHideSeconds: 3 })).hideAfterMs).toBe(3000);
  expect(widgetRules(live([], [], { keepOpen: true })).hideAfterMs).toBeNull();
  expect(widgetRules(live([], [attempt()])).hideAfterMs).toBeNull();
});

test("the three icons differ in shape, not only in colour", () => {
  const whiteOf = (rgba: Uint8Array) =>
    rgba.filter((_, index) => index % 4 === 1).map((green) => Number(green === 255));
  const shapes = (["idle", "busy", "failed"] as const).map((health) => whiteOf(drawIcon(health)).join(""));
  expect(new Set(shapes).size).toBe(3);
  expect(shapes[0]).toHaveLength(ICON_SIZE ** 2);
});

test("a missing system library is answered with the command that installs it", () => {
  const cause = "libwebkit2gtk-4.1.so.0: cannot open shared object file: No such file or directory";
  expect(explainTrayFailure(cause)).toContain("sudo apt install libwebkit2gtk-4.1-0");
});

test("only the flags of the need for glibc 2.39 are changed", () => {
  const needs = (flags: string) => Buffer.from(`b491960600000400b9919606${flags}0500`, "hex");
  expect(weakenGlibcNeed(needs("0000"))).toEqual(needs("0200"));
  expect(weakenGlibcNeed(Buffer.from("no such need")).toString()).toBe("no such need");
});
