import { expect, it } from "vitest";
import { decodeText, streamDecoder } from "../../../src/layers/node/decode.ts";
import { damaged, seeded, soupOf } from "../../support/seeded.ts";

const SAVED = [
  ["Shift-JIS", "926e88e62c8be08a7a0a938c8b9e2c31300a91e58de32c32300a", "地域,金額\n東京,10\n大阪,20\n"],
  ["GBK", "cbb5c3f70acdcbbfeec6dacfdeceaac8fdcaaeccec", "说明\n退款期限为三十天"],
  ["GBK in code", "2f2f20bcc6cbe3cdcbbfeebdf0b6ee0a636c6173732043207b7d", "// 计算退款金额\nclass C {}"],
  ["Windows-1251", "e3eef0eee43bf1f3ecece00acceef1eae2e03b3130", "город;сумма\nМосква;10"],
] as const;

it.each(SAVED)("reads %s", (_, hex, text) => {
  expect(decodeText(Buffer.from(hex, "hex"))).toBe(text);
});

it.each(SAVED)("reads %s after a long start in ASCII, wherever its chunks end", (_, hex, text) => {
  const bytes = Buffer.concat([Buffer.from("id\n".repeat(3000)), ...Array(400).fill(Buffer.from(`${hex}0a`, "hex"))]);
  const decode = streamDecoder(bytes);
  let read = "";
  for (let at = 0; at < bytes.length; at += 4099) read += decode(bytes.subarray(at, at + 4099));
  expect(read + decode()).toBe("id\n".repeat(3000) + `${text}\n`.repeat(400));
});

it.each([
  "café",
  "Die Gebühr: 14",
  "1,£5\n2,£7 25°C",
  "naïve résumé",
  "José,São Paulo\nZoë,Zürich",
  "Åse,Tromsø,½",
  "© 5 µm ±2",
  "AÇÃO",
  "Größe;Maß",
  "¿Año?",
  "Hélène à côté",
])("keeps %j in Windows-1252", (text) => expect(decodeText(Buffer.from(text, "latin1"))).toBe(text));

it("keeps UTF-8 that has a stray byte", () => {
  expect(decodeText(Buffer.concat([Buffer.from("für\n"), Buffer.from("café", "latin1")]))).toBe("für\ncaf\uFFFD");
});

it("tells of a close guess, and of no other", () => {
  const doubts: string[] = [];
  for (const hex of [SAVED[0][1], "636166e9", "c3bc"]) decodeText(Buffer.from(hex, "hex"), (name) => doubts.push(name));
  expect(doubts).toEqual(["shift_jis"]);
});

it("gives well-formed text for any bytes, and UTF-8 as it is, wherever the chunks end", () => {
  const random = seeded(1);
  const inChunks = (bytes: Uint8Array) => {
    const [decode, size] = [streamDecoder(bytes), 1 + random.int(40)];
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
      bytes.subarray(at * size, (at + 1) * size),
    );
    return chunks.map((chunk) => decode(chunk)).join("") + decode();
  };
  for (let round = 0; round < 100; round++) {
    const text = `x${soupOf(random, 60, ["fee ", "\n", "é", "日本", "😀", "Ж"])}`;
    for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`, "utf16le")]) {
      expect(inChunks(bytes)).toBe(text);
      expect(inChunks(damaged(random, bytes)).isWellFormed()).toBe(true);
    }
  }
});
