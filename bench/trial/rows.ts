// Seeded business records, as tables by their names.
import { seeded } from "../../test/support/seeded.ts";

const YEAR_SECONDS = 365 * 86_400;
const moment = (seconds: number) => new Date(Date.UTC(2025, 0) + seconds * 1000).toISOString();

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

export function clinic(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const doctors = Array.from({ length: 160 }, (_, at) => ({
    doctor_id: 400 + at,
    department: pick(["Cardiology", "Dermatology", "Neurology", "Oncology", "Orthopaedics", "Urology"]),
    hired: 1995 + int(30),
  }));
  const appointments = Array.from({ length: 41_000 }, (_, at) => ({
    booking: `A${300_000 + at}`,
    day: moment(int(YEAR_SECONDS)).slice(0, 10),
    doctor_id: pick(doctors).doctor_id,
    visit: pick(["first", "follow-up", "follow-up", "video"]),
    outcome: pick(["seen", "seen", "seen", "seen", "cancelled", "no-show"]),
    booked_days_ahead: chance(0.04) ? "" : int(90),
  }));
  return { doctors, appointments };
}

export function charging(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 26_000 }, (_, at) => ({
    session: 510_000 + at,
    plugged_in: moment(int(YEAR_SECONDS)),
    charger: {
      site: pick(["Airport", "Ferry port", "Hospital", "Retail park", "Stadium"]),
      kw: pick([7, 22, 50, 150]),
    },
    delivered: { wh: 500 + int(70_000), minutes: 5 + int(300) },
    ended: chance(0.15)
      ? { by: "fault", code: pick(["ground", "lost_contact", "overheat", "undervoltage"]) }
      : { by: pick(["driver", "driver", "full battery"]) },
  }));
}
