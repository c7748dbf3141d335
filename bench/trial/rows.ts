// Seeded business records, as tables by their names.
import { seeded } from "../../test/support/seeded.ts";

const DEPOTS = 60;
const YEAR_SECONDS = 365 * 86_400;
const moment = (seconds: number) => new Date(Date.UTC(2025, 0) + seconds * 1000).toISOString();

export function freight(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const depots = Array.from({ length: DEPOTS }, (_, at) => ({
    depot_id: `D${100 + at}`,
    region: pick(["Alpine", "Baltic", "Iberia", "Lowlands", "Nordic"]),
    docks: 2 + int(14),
  }));
  const shipments = Array.from({ length: 40_000 }, (_, at) => ({
    shipment_id: 700_000 + at,
    shipped_on: moment(int(YEAR_SECONDS)).slice(0, 10),
    depot_id: pick(depots).depot_id,
    carrier: pick(["Arden Freight", "Bluefin", "Corvo, Ltd", "Dunmore", "Eastway", "Fjordline"]),
    status: pick(["delivered", "delivered", "delivered", "delivered", "returned", "cancelled", "lost"]),
    weight_kg: chance(0.03) ? "" : (5 + int(9000)) / 10,
    days_late: chance(0.7) ? 0 : 1 + int(12),
    charge_eur: (800 + int(90_000)) / 100,
  }));
  return { depots, shipments };
}

export function builds(seed: number) {
  const { int, pick } = seeded(seed);
  return Array.from({ length: 25_000 }, (_, id) => ({
    id,
    started: moment(int(YEAR_SECONDS)),
    project: { team: pick(["billing", "growth", "mobile", "search"]), name: `service-${int(40)}` },
    runner: { os: pick(["linux", "linux", "macos", "windows"]), cores: pick([2, 4, 8]) },
    result: pick(["passed", "passed", "passed", "failed", "timed_out"]),
    duration_s: 20 + int(1800),
  }));
}

export function helpdesk(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const customers = Array.from({ length: 900 }, (_, at) => ({
    customer_no: 5000 + at,
    plan: pick(["Free", "Free", "Team", "Business", "Enterprise"]),
    country: pick(["AT", "BR", "CA", "IE", "JP", "NZ"]),
    seats: 1 + int(250),
  }));
  const tickets = Array.from({ length: 35_000 }, (_, at) => ({
    ticket: `T-${10_000 + at}`,
    opened_at: moment(int(YEAR_SECONDS)).slice(0, 16).replace("T", " "),
    customer_no: pick(customers).customer_no,
    queue: pick(["Accounts", "Billing", "Data import", "Integrations", "Mobile app", "Reports"]),
    priority: pick(["P1", "P2", "P3", "P3", "P4"]),
    channel: pick(["chat", "email", "email", "phone"]),
    first_reply_min: chance(0.04) ? "" : 1 + int(600),
    reopened: chance(0.12) ? "yes" : "no",
  }));
  return { customers, tickets };
}
