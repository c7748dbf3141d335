// Seeded business records, as tables by their names.
import { seeded } from "../../test/support/seeded.ts";

const YEAR_SECONDS = 365 * 86_400;
const moment = (seconds: number) => new Date(Date.UTC(2025, 0) + seconds * 1000).toISOString();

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

export function harvest(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const orchards = Array.from({ length: 140 }, (_, at) => ({
    orchard: `O${200 + at}`,
    county: pick(["Devon", "Essex", "Hereford", "Kent", "Somerset", "Suffolk"]),
    hectares: 2 + int(60),
  }));
  const deliveries = Array.from({ length: 40_000 }, (_, at) => ({
    ticket: 600_000 + at,
    received: moment(int(YEAR_SECONDS)).slice(0, 10),
    orchard: pick(orchards).orchard,
    fruit: pick(["apple", "apple", "pear", "plum"]),
    net_kg: 80 + int(900),
    bruised_percent: chance(0.04) ? "" : int(200) / 10,
  }));
  return { orchards, deliveries };
}

export function printing(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 25_000 }, (_, at) => ({
    job: 130_000 + at,
    sent: moment(int(YEAR_SECONDS)),
    printer: { building: pick(["Annex", "Chemistry", "Law", "Library", "Music"]), floor: int(5) },
    document: { pages: 1 + int(120), duplex: chance(0.6) },
    outcome: chance(0.16)
      ? { state: "aborted", reason: pick(["no_paper", "no_toner", "paper_jam", "quota"]) }
      : { state: pick(["printed", "printed", "printed", "withdrawn"]) },
  }));
}

export function repairs(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const homes = Array.from({ length: 900 }, (_, at) => ({
    home_ref: `H${5000 + at}`,
    estate: pick(["Birchwood", "Canalside", "Foundry", "Larkfield", "Millbank", "Oakhurst"]),
    built: 1930 + int(90),
  }));
  const callouts = Array.from({ length: 39_000 }, () => ({
    reported: moment(int(YEAR_SECONDS)).slice(0, 10),
    home_ref: pick(homes).home_ref,
    trade: pick(["electrical", "heating", "joinery", "plumbing", "roofing"]),
    priority: pick(["emergency", "routine", "routine"]),
    days_to_fix: chance(0.05) ? "" : int(28),
  }));
  return { homes, callouts };
}

export function rendering(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 25_000 }, (_, at) => ({
    render: 870_000 + at,
    queued: moment(int(YEAR_SECONDS)),
    worker: { pool: pick(["Dublin", "Lisbon", "Oslo", "Prague", "Turin"]), cores: pick([8, 16, 32, 64]) },
    clip: { frames: 24 + int(900), height: pick([720, 1080, 2160]) },
    result: chance(0.16)
      ? { status: "failed", error: pick(["licence", "missing_asset", "out_of_memory", "timeout"]) }
      : { status: pick(["done", "done", "done", "cancelled"]) },
  }));
}

export function ferries(seed: number) {
  const { int, pick, chance } = seeded(seed);
  const vessels = Array.from({ length: 120 }, (_, at) => ({
    vessel_no: 700 + at,
    operator: pick(["Bluewater", "Coastline", "Islander", "Northstar", "Seaway", "Tidelink"]),
    launched: 1980 + int(45),
  }));
  const crossings = Array.from({ length: 40_000 }, () => ({
    sailed: moment(int(YEAR_SECONDS)).slice(0, 10),
    vessel_no: pick(vessels).vessel_no,
    sea: pick(["calm", "calm", "moderate", "rough"]),
    passengers: 10 + int(600),
    minutes_late: chance(0.04) ? "" : int(60),
  }));
  return { vessels, crossings };
}

export function payments(seed: number) {
  const { int, pick, chance } = seeded(seed);
  return Array.from({ length: 25_000 }, (_, at) => ({
    payment: 340_000 + at,
    made: moment(int(YEAR_SECONDS)),
    terminal: { town: pick(["Bergen", "Cork", "Ghent", "Lyon", "Porto"]), attended: chance(0.6) },
    purchase: { cents: 100 + int(20_000), entry: pick(["chip", "contactless", "contactless", "swipe"]) },
    decision: chance(0.16)
      ? { verdict: "declined", why: pick(["card_expired", "insufficient_funds", "issuer_offline", "wrong_pin"]) }
      : { verdict: pick(["approved", "approved", "approved", "voided"]) },
  }));
}
