import { isAbsolute } from "node:path";
import { Effect } from "effect";
import type { Agent } from "../../domain/setup/agents.ts";
import { toolTimeoutSeconds } from "../../domain/setup/registration.ts";
import { Host } from "../../services/host.ts";
import { Installation } from "../../services/installation.ts";
import { Settings } from "../../services/settings.ts";
import { hookCommand, installedAgents, lookUp } from "../setup/agents.ts";
import { ok, problemsOr, warning } from "./finding.ts";

const checkRegistration = Effect.fnUntraced(function* ({ id, title, file, registration }: Agent) {
  const [host, { direct, lasting }] = [yield* Host, yield* Installation];
  const check = `${title} registration`;
  const problem = (text: string) => warning(check, `${text}. Run: localagentbridge setup --client ${id}`);
  const entry = yield* lookUp(file, registration);
  if (!entry) return [problem(`There is none in ${file}`)];

  const { command, args, timeoutSeconds, faults } = entry;
  const script = args.find((arg) => arg.endsWith(".js"));
  const isGone = (path: string) => (isAbsolute(path) ? !host.exists(path) : path === command && !host.which(path));
  const gone = [command, ...args].find(isGone);
  const isThisCopy = [direct, lasting].some((how) => how("server")[1] === script) || args[0] === "server";
  const needed = toolTimeoutSeconds(yield* Settings);
  return problemsOr(ok(check, file), [
    gone !== undefined && problem(`It names ${gone || "no command"}, which does not exist`),
    gone === undefined && !isThisCopy && problem(`It starts ${script ?? command}, not this installation`),
    timeoutSeconds < needed && problem(`Its timeout is ${timeoutSeconds} s, and a call may need ${needed} s`),
    ...faults.map(problem),
  ]);
});

const checkHook = Effect.fnUntraced(function* ({ id, title, hook }: Agent) {
  const found = hook && (yield* lookUp(hook.file, hook.format));
  if (!hook || !found) return [];
  const [host, { lasting }] = [yield* Host, yield* Installation];
  const check = `${title} hook`;
  const isCurrent = found.command === (yield* hookCommand(id, hook.shell)) && lasting("hook").every(host.exists);
  return problemsOr(ok(check, hook.file), [
    !isCurrent &&
      warning(check, `It does not start this installation. Run: localagentbridge setup --client ${id} --hooks`),
    !found.trusted && hook.note !== undefined && warning(check, hook.note),
  ]);
});

export const checkAgents = Effect.gen(function* () {
  const agents = yield* installedAgents(yield* Settings);
  if (agents.length === 0)
    return [
      warning(
        "Codex registration",
        "Neither Codex nor another agent was found. Install one, then run: localagentbridge setup",
      ),
    ];
  const findings = yield* Effect.forEach(agents, (agent) =>
    Effect.all([checkRegistration(agent), checkHook(agent)]).pipe(
      Effect.catch(({ message }) => Effect.succeed([[warning(`${agent.title} registration`, message)]])),
    ),
  );
  return findings.flat(2);
});
