import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { afterAll, expect, test } from "vitest";
import { dashboardHome, startDashboard } from "../../support/dashboard.ts";

const box = dashboardHome();
const dashboard = await startDashboard(box);
afterAll(box.close);

/** `fetch` will not send a Host of our choosing, or a path as it is written. */
async function send(method: string, path: string, headers: Record<string, string> = {}, body = "") {
  const sent = request({ host: "127.0.0.1", port: dashboard.port, method, path, headers, agent: false }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  response.destroy();
  return response;
}

const statusOf = async (...args: Parameters<typeof send>) => (await send(...args)).statusCode;

const REQUESTS = [
  ...["stats", "stats/today", "models", "events", "cap", "desktop", "nothing"].map((path) => ["GET", path]),
  ...["cap", "settings", "desktop"].map((path) => ["PUT", path]),
  ...["feedback", "backfill", "open", "quit", "session"].map((path) => ["POST", path]),
];

test("the first line is the link", () => expect(dashboard.link).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#[\w-]{32}$/));

test.each(REQUESTS)("%s /api/%s needs the token", async (method, path) => {
  const token = dashboard.link.split("#")[1]!;
  expect(await statusOf(method, `/api/${path}`)).toBe(401);
  expect(await statusOf(method, `/api/${path}?token=${token}`, { authorization: `Bearer ${token}x` })).toBe(401);
});

test.each<Record<string, string>>([
  { host: "rebound.test" },
  { host: `rebound.test:${dashboard.port}` },
  { host: `127.0.0.1.rebound.test:${dashboard.port}` },
  { host: "127.0.0.1:1" },
  { origin: "https://site.test" },
  { origin: "http://127.0.0.1:1" },
  { origin: "null" },
])("a request with %j is refused, token or not", async (foreign) => {
  const headers = { ...dashboard.headers, ...foreign };
  expect(await statusOf("GET", "/", headers)).toBe(403);
  expect(await statusOf("PUT", "/api/cap", headers, '{"cap":"Maximum"}')).toBe(403);
  expect((await dashboard.api("cap")).body).toEqual({ cap: "Light" });
});

test("localhost is this machine too", async () => {
  const host = `localhost:${dashboard.port}`;
  expect(await statusOf("GET", "/api/cap", { ...dashboard.headers, host, origin: `http://${host}` })).toBe(200);
});

test.each(["/", "/page.js", "/api/cap", "/nothing"])("%s comes with a strict content policy", async (path) => {
  const { headers } = await send("GET", path);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
  expect(headers["content-security-policy"]).not.toContain("unsafe");
  expect(headers["access-control-allow-origin"]).toBeUndefined();
});

test.each(["/../catalog.json", "/%2e%2e/catalog.json", "/..%2fcatalog.json", "/%00", "/%"])(
  "%s is no file of the page",
  async (path) => expect(await statusOf("GET", path)).toBe(404),
);

test.each([
  ["cap", { cap: "Huge" }, /Light.*Medium.*Large.*Maximum/s],
  ["cap", {}, /cap/],
  ["settings", { autoHideSeconds: 0 }, /autoHideSeconds/],
  ["settings", { keepopen: true }, /keepopen/],
])("PUT /api/%s with %j names the cause", async (path, body, cause) => {
  expect(await dashboard.api(path, "PUT", body)).toEqual({
    status: 400,
    body: { error: expect.stringMatching(cause) },
  });
});

test("a body that is not JSON, or is too large, is refused and the dashboard goes on", async () => {
  expect(await statusOf("PUT", "/api/cap", dashboard.headers, "{cap")).toBe(400);
  const padded = `{"cap":"Maximum"${" ".repeat(20_000)}}`;
  expect(await statusOf("PUT", "/api/cap", dashboard.headers, padded)).toBe(400);
  expect((await dashboard.api("cap")).body).toEqual({ cap: "Light" });
});
