// node isolated.ts SOCKET PORT PROGRAM [ARG...], started inside a new network namespace.
// Runs the program with a loopback port that leads to the scripted model, which listens outside on a Unix socket.
import { execFileSync } from "node:child_process";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { handOver } from "../../bin/node-runtime.js";

const [socket = "", port, program = "", ...args] = process.argv.slice(2);

execFileSync("ip", ["link", "set", "lo", "up"], { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });
createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), "127.0.0.1", () =>
  handOver(program, args),
);
