// Seeded business records, as tables by their names.
import { seeded } from "../../test/support/seeded.ts";

const YEAR_SECONDS = 365 * 86_400;
const moment = (seconds: number) => new Date(Date.UTC(2025, 0) + seconds * 1000).toISOString();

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

export function bikeHire(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const stations = Array.from({ length: 140 }, (_, at) => ({
    code: `S${200 + at}`,
    district: pick(["Canalside", "Harbour", "Hillcrest", "Old Town", "University", "West End"]),
    stands: 8 + int(33),
  }));
  const rides = Array.from({ length: 45_000 }, (_, at) => ({
    ride_id: at + 1,
    started: moment(int(YEAR_SECONDS)),
    from_station: pick(stations).code,
    to_station: chance(0.02) ? "" : pick(stations).code,
    bike: pick(["classic", "classic", "electric", "cargo"]),
    rider: pick(["member", "member", "day pass", "single trip"]),
    minutes: 2 + int(85),
  }));
  return { stations, rides };
}

export function payments(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 25_000 }, (_, at) => ({
    id: `pay_${40_000 + at}`,
    created: moment(int(YEAR_SECONDS)),
    amount: { cents: 300 + int(40_000), currency: pick(["EUR", "EUR", "GBP", "USD"]) },
    method: { type: pick(["card", "card", "transfer", "wallet"]), saved: chance(0.4) },
    outcome: chance(0.2)
      ? { state: "declined", reason: pick(["expired", "fraud_rule", "insufficient_funds", "issuer_down"]) }
      : { state: pick(["captured", "captured", "captured", "refunded"]) },
  }));
}

export function pharmacy(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const products = Array.from({ length: 400 }, (_, at) => ({
    sku: `P${3000 + at}`,
    category: pick(["Allergy", "Baby care", "Dental", "First aid", "Skin care", "Vitamins"]),
    unit_price: (150 + int(3000)) / 100,
  }));
  const movements = Array.from({ length: 40_000 }, () => ({
    booked_on: moment(int(YEAR_SECONDS)).slice(0, 10),
    branch: pick(["Ashby", "Brook Lane", "Castlegate", "Dover Road", "Elm Park"]),
    sku: pick(products).sku,
    movement: pick(["sale", "sale", "sale", "delivery", "return", "write-off"]),
    units: 1 + int(24),
    batch: chance(0.05) ? "" : `B${1000 + int(9000)}`,
  }));
  return { products, movements };
}

export function freight(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const depots = Array.from({ length: 120 }, (_, at) => ({
    depot: `D${100 + at}`,
    region: pick(["Borders", "Coast", "Highlands", "Lakes", "Midlands", "Valleys"]),
    bays: 2 + int(18),
  }));
  const parcels = Array.from({ length: 42_000 }, (_, at) => ({
    tracking: `PX${700_000 + at}`,
    collected: moment(int(YEAR_SECONDS)).slice(0, 10),
    depot: pick(depots).depot,
    service: pick(["economy", "economy", "express", "pallet"]),
    weight_kg: (1 + int(400)) / 10,
    promised_days: 1 + int(5),
    actual_days: chance(0.03) ? "" : 1 + int(6),
  }));
  return { depots, parcels };
}

export function builds(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 24_000 }, (_, at) => ({
    run: 90_000 + at,
    queued: moment(int(YEAR_SECONDS)),
    trigger: { event: pick(["push", "push", "pull_request", "schedule"]), branch: pick(["main", "next", "topic"]) },
    runner: { os: pick(["linux", "linux", "macos", "windows"]), seconds: 20 + int(2400) },
    result: chance(0.18)
      ? { status: "failed", step: pick(["checkout", "compile", "lint", "package", "unit tests"]) }
      : { status: pick(["passed", "passed", "passed", "cancelled"]) },
  }));
}

export function lending(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const titles = Array.from({ length: 1500 }, (_, at) => ({
    title_no: 20_000 + at,
    genre: pick(["Biography", "Cookery", "Crime", "Fantasy", "Poetry", "Travel"]),
    published: 1960 + int(65),
  }));
  const loans = Array.from({ length: 38_000 }, () => ({
    lent_on: moment(int(YEAR_SECONDS)).slice(0, 10),
    library: pick(["Abbey Street", "Fernhill", "Kingsmead", "Northgate", "Quayside"]),
    title_no: pick(titles).title_no,
    reader: pick(["adult", "adult", "child", "student"]),
    days_out: chance(0.05) ? "" : 1 + int(45),
    fine: chance(0.15) ? (20 + int(900)) / 100 : 0,
  }));
  return { titles, loans };
}
