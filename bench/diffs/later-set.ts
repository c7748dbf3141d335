// Written after the ranking was tuned. Never tune on these.
import { bug } from "./bug.ts";

export const laterSet = [
  bug(
    "wrong rounding",
    "ts",
    `
export function pagesFor(rows: number, perPage: number) {
  return Math.«ceil¦floor»(rows / perPage);
}`,
  ),
  bug(
    "parentheses lost",
    "ts",
    `
export function midpoint(low: number, high: number) {
  return «(low + high)¦low + high» / 2;
}`,
  ),
  bug(
    "case falls through",
    "ts",
    `
export function applyCommand(lamp: Lamp, word: string) {
  switch (word) {
    case "on":
      lamp.light();
«      break;
¦»    case "off":
      lamp.darken();
  }
}`,
  ),
  bug(
    "pattern unanchored",
    "ts",
    `
export function isOwnHost(host: string) {
  return /^[a-z]+\\.shop\\.example«$¦»/.test(host);
}`,
  ),
  bug(
    "branches swapped",
    "ts",
    `
export function tariffAt(hour: number, meter: Meter) {
  return hour < 6 ? «meter.night : meter.day¦meter.day : meter.night»;
}`,
  ),
  bug(
    "loop made async",
    "ts",
    `
export async function uploadAll(photos: Photo[]) {
«  for (const photo of photos) {
    await album.upload(photo);
  }¦  photos.forEach(async (photo) => {
    await album.upload(photo);
  });»
  album.publish();
}`,
  ),
  bug(
    "spread order",
    "ts",
    `
export function withDefaults(chosen: Theme) {
  return { «...baseTheme, ...chosen¦...chosen, ...baseTheme» };
}`,
  ),
  bug(
    "argument dropped",
    "ts",
    `
export function ordersOf(tenant: string, status: string) {
  return orders.find({ «tenant, ¦»status });
}`,
  ),
  bug(
    "escaping dropped",
    "ts",
    `
export function greeting(visitor: Visitor) {
  return "<h1>" + «escapeHtml(visitor.name)¦visitor.name» + "</h1>";
}`,
  ),
  bug(
    "invalidation removed",
    "ts",
    `
export function renameTeam(team: Team, title: string) {
  team.title = title;
«  titles.forget(team.id);
¦»  return team;
}`,
  ),
  bug(
    "call made twice",
    "ts",
    `
export function settle(bill: Bill) {
  wallet.debit(bill.sum);
  bill.paid = true;
«¦  wallet.debit(bill.sum);
»}`,
  ),
  bug(
    "optional chain dropped",
    "ts",
    `
export function cityOf(customer: Customer) {
  return customer.address«?.¦.»city;
}`,
  ),
  bug(
    "rewritten wrongly",
    "ts",
    `
export function highest(readings: number[]) {
«  let top = -Infinity;
  for (const reading of readings) {
    if (reading > top) top = reading;
  }
  return top;¦  return readings.toSorted().at(-1);»
}`,
  ),
  bug(
    "wrong message",
    "ts",
    `
export function closeAccount(account: Account) {
  account.close();
  return "Your account has been «closed¦opened».";
}`,
  ),
  bug(
    "mutable default",
    "py",
    `
def tag(item, labels=«None¦[]»):
«    labels = labels or []
¦»    labels.append(item.kind)
    return labels`,
  ),
  bug(
    "file truncated",
    "py",
    `
def record(entry):
    with open(JOURNAL, «"a"¦"w"») as journal:
        journal.write(entry)`,
  ),
  bug(
    "decorator removed",
    "py",
    `
@app.post("/admin/reset")
«@staff_only
¦»def reset():
    board.wipe()`,
  ),
  bug(
    "error shadowed",
    "go",
    `
func Sync(all []Item) (err error) {
	for _, item := range all {
		err «=¦:=» item.Push()
		report(err)
	}
	return err
}`,
  ),
  bug(
    "strings compared by identity",
    "java",
    `
class Gate {
    boolean admits(String code) {
        return «code.equals(expected)¦code == expected»;
    }
}`,
  ),
  bug(
    "buffer one short",
    "c",
    `
char *twin(const char *name) {
    char *twin = malloc(strlen(name)« + 1¦»);
    return strcpy(twin, name);
}`,
  ),
  bug(
    "subtraction can overflow",
    "rs",
    `
fn left(stock: u32, sold: u32) -> u32 {
    stock«.saturating_sub(sold)¦ - sold»
}`,
  ),
  bug(
    "join narrowed",
    "sql",
    `
SELECT c.name, count(o.id)
FROM customers c
«LEFT ¦»JOIN orders o ON o.customer = c.id
GROUP BY c.name;`,
  ),
  bug(
    "bucket made public",
    "tf",
    `
resource "aws_s3_bucket_acl" "backups" {
  bucket = aws_s3_bucket.backups.id
  acl    = "«private¦public-read»"
}`,
  ),
  bug(
    "range made exclusive",
    "rb",
    `
def days_of(month)
  (1«..¦...»month.length).map { |day| month.on(day) }
end`,
  ),
];
