import type { ChildProcess, StdioOptions } from "node:child_process";
import type { Readable } from "node:stream";

const fs = process.getBuiltinModule("node:fs");
const childProcess = process.getBuiltinModule("node:child_process");

export type StreamName = "stdout" | "stderr";

export interface Listener {
  /** A private path, to which a suffix gives the name of a pipe. */
  readonly scratch: string;
  onOutput(stream: StreamName, chunk: Buffer): void;
}

const windows = process.platform === "win32";
const FORWARDED: ReadonlyArray<NodeJS.Signals> = windows
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"];
/** A terminal sends these to the command itself, and many programs take a second one as an order to die at once. */
const FROM_KEYBOARD = new Set(["SIGINT", "SIGQUIT", "SIGBREAK"]);
/** How long a process that the command left running may hold its output open. */
const LINGER_MS = 1000;

const NO_SHELL = ". There is no shell: give each argument apart, or use run -- sh -c '...'";
const CANNOT_START: Readonly<Record<string, readonly [exitCode: number, reason: string]>> = {
  ENOENT: [127, "command not found"],
  EACCES: [126, "permission denied"],
};

/**
 * Node's own "pipes" are sockets. A script cannot open a socket as /dev/stderr, and in a sandbox without network a
 * Node program cannot write to one. So real pipes are used wherever they can be made.
 */
const realPipes = (scratch: string) => {
  const paths = [`${scratch}.1`, `${scratch}.2`];
  if (
    windows ||
    childProcess.spawnSync("mkfifo", paths, { stdio: "ignore", env: { PATH: "/usr/bin:/bin" } }).status !== 0
  )
    return undefined;
  const { Socket } = process.getBuiltinModule("node:net");
  return paths.map((path) => {
    const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    const writer = fs.openSync(path, "w");
    fs.unlinkSync(path);
    return { writer, reader: new Socket({ fd, writable: false }) };
  });
};

const forwardSignals = (child: () => ChildProcess | undefined) => {
  const forward = (signal: NodeJS.Signals) => {
    const typed = FROM_KEYBOARD.has(signal) && (windows || process.getBuiltinModule("node:tty").isatty(0));
    if (!typed) child()?.kill(signal);
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  return () => FORWARDED.forEach((signal) => process.off(signal, forward));
};

/** The code that a shell would report. */
const exitOf = (child: ChildProcess) =>
  new Promise<number>((resolve, reject) => {
    child.on("error", (error) => (child.pid === undefined || windows) && reject(error));
    child.on("exit", (code, signal) =>
      resolve(code ?? 128 + process.getBuiltinModule("node:os").constants.signals[signal ?? "SIGTERM"]),
    );
  });

const drain = (streams: ReadonlyArray<Readable>) =>
  new Promise<void>((resolve) => {
    const timer = setTimeout(() => setImmediate(() => streams.forEach((stream) => stream.destroy())), LINGER_MS);
    const check = () => streams.every(({ closed }) => closed) && (clearTimeout(timer), resolve());
    for (const stream of streams) stream.on("close", check);
    check();
  });

/** Runs a command with our stdin, environment and signals, and gives its exit code. With no listener it has our output too. */
export const runCommand = async (command: string, args: ReadonlyArray<string>, listener?: Listener) => {
  // Windows runs a .cmd file only through its shell, whose quoting cross-spawn knows.
  const spawn = windows ? (await import("cross-spawn")).spawn : childProcess.spawn;
  const pipes = listener && realPipes(listener.scratch);
  const stdio: StdioOptions = listener
    ? ["inherit", ...(pipes?.map(({ writer }) => writer) ?? (["pipe", "pipe"] as const))]
    : "inherit";
  let child: ChildProcess | undefined;
  let streams: ReadonlyArray<Readable> = pipes?.map(({ reader }) => reader) ?? [];
  const stopForwarding = forwardSignals(() => child);
  try {
    child = spawn(command, args, { stdio });
    if (child.stdout && child.stderr) streams = [child.stdout, child.stderr];
    streams.forEach((stream, at) => {
      stream
        .on("data", (chunk: Buffer) => listener?.onOutput(at === 0 ? "stdout" : "stderr", chunk))
        .on("error", () => {});
    });
    return await exitOf(child);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const [exitCode, reason] = CANNOT_START[code] ?? [126, message];
    const hint = code === "ENOENT" && /[\s=]/.test(command) ? NO_SHELL : "";
    process.stderr.write(`localagentbridge run: ${command}: ${reason}${hint}\n`);
    return exitCode;
  } finally {
    stopForwarding();
    for (const { writer } of pipes ?? []) fs.closeSync(writer);
    await drain(streams);
  }
};
