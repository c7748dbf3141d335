// The bugs that the ranking was tuned on.
import { bug } from "./bug.ts";

export const tuningSet = [
  bug(
    "off by one",
    "ts",
    `
export function lastPages(pages: string[], count: number) {
  const picked = [];
  for (let at = pages.length - count; at «<¦<=» pages.length; at++) picked.push(pages[at]);
  return picked;
}`,
  ),
  bug(
    "inverted test",
    "ts",
    `
export function openDoor(config: Door, badge: Badge) {
  if («!¦»config.staff.has(badge.owner)) throw new Error("no entry");
  return config.unlock();
}`,
  ),
  bug(
    "lost await",
    "ts",
    `
export async function saveDraft(path: string, text: string) {
  «await ¦»drafts.write(path, text);
  return drafts.close();
}`,
  ),
  bug(
    "and for or",
    "ts",
    `
export function isBlocked(visitor: Visitor) {
  return visitor.banned «||¦&&» visitor.strikes > 2;
}`,
  ),
  bug(
    "swapped arguments",
    "ts",
    `
export function refund(shop: Account, buyer: Account, value: number) {
  return ledger.transfer(«shop, buyer¦buyer, shop», value);
}`,
  ),
  bug(
    "wrong variable",
    "ts",
    `
export function areaOf(width: number, height: number) {
  const inner = width * «height¦width»;
  return Math.round(inner);
}`,
  ),
  bug(
    "guard removed",
    "ts",
    `
export function meanOf(samples: number[]) {
«  if (samples.length < 2) throw new RangeError("too few samples");
¦»  return samples.reduce((sum, sample) => sum + sample) / samples.length;
}`,
  ),
  bug(
    "wrong unit",
    "ts",
    `
export function expiryOf(issuedAt: number, minutes: number) {
  return issuedAt + minutes * «60_000¦6_000»;
}`,
  ),
  bug(
    "clean-up removed",
    "ts",
    `
export function stopPolling(poller: Poller) {
  poller.running = false;
«  clearInterval(poller.timer);
¦»  poller.emit("stopped");
}`,
  ),
  bug(
    "injection",
    "ts",
    `
export function findGuest(name: string) {
  return hotel.all(«"SELECT * FROM guests WHERE name = ?", [name]¦"SELECT * FROM guests WHERE name = '" + name + "'"»);
}`,
  ),
  bug(
    "early return added",
    "ts",
    `
export function notifyAll(members: Member[], text: string) {
  for (const member of members) {
    member.send(text);
«¦    return;
»  }
}`,
  ),
  bug(
    "statements reordered",
    "ts",
    `
export function drain(queue: Job[]) {
«  const pending = queue.length;
  queue.splice(0);¦  queue.splice(0);
  const pending = queue.length;»
  return pending;
}`,
  ),
  bug(
    "nullish for falsy",
    "ts",
    `
export function volumeOf(config: Player) {
  return config.volume «??¦||» 50;
}`,
  ),
  bug(
    "wrong key",
    "ts",
    `
export function senderOf(mail: Mail) {
  return mail.headers.get(«"reply-to"¦"to"»);
}`,
  ),
  bug(
    "copy dropped",
    "ts",
    `
export function podium(scores: number[]) {
  return «[...scores]¦scores».sort((a, b) => b - a).slice(0, 3);
}`,
  ),
  bug(
    "new code with a fault",
    "ts",
    `
export function priceOf(basket: Basket) {
  let due = basket.subtotal;
«¦  if (basket.coupon) due = due * basket.coupon.percent;
»  return due;
}`,
  ),
  bug(
    "dedented",
    "py",
    `
def total_weight(parcels):
    weight = 0
    for parcel in parcels:
        parcel.scan()
«        weight¦    weight» += parcel.weight
    return weight`,
  ),
  bug(
    "error swallowed",
    "py",
    `
def charge(card, amount):
    try:
        gateway.charge(card, amount)
    except «GatewayError¦Exception»:
        «raise PaymentFailed(card)¦pass»`,
  ),
  bug(
    "TLS check off",
    "py",
    `
def fetch_rates(url):
    return requests.get(url, timeout=5«¦, verify=False»).json()`,
  ),
  bug(
    "unlock removed",
    "go",
    `
func (c *Counter) Add(n int) {
	c.mu.Lock()
«	defer c.mu.Unlock()
¦»	c.total += n
}`,
  ),
  bug(
    "error check inverted",
    "go",
    `
func Load(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err «!=¦==» nil {
		return nil, err
	}
	return data, nil
}`,
  ),
  bug(
    "condition dropped",
    "sql",
    `
UPDATE invoices
SET status = 'void'
WHERE due < now()«
  AND paid_at IS NULL¦»;`,
  ),
  bug(
    "replicas zeroed",
    "yaml",
    `
service:
  name: checkout
  replicas: «3¦0»
  port: 8080`,
  ),
  bug(
    "quotes lost",
    "sh",
    `
clean_build() {
  cd "$1" || exit 1
  find «"$BUILD_DIR"¦$BUILD_DIR» -name '*.o' -delete
}`,
  ),
];
