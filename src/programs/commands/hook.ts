// An agent runs this before every shell command, so it loads no Effect.
import { text } from "node:stream/consumers";
import { type Shell, simpleWords } from "../../domain/hooks/shell-words.ts";
import { isTestOrBuild, throughRunner } from "../../domain/hooks/test-commands.ts";
import { claudeAllows, codexRuleMatches, packageScripts } from "../../layers/hooks/permission-rules.ts";
import { programPath } from "../../layers/node/package-files.ts";

const HELP = `Usage: localagentbridge hook codex|claude

Reads an agent's PreToolUse event on stdin. For a plain test or build command it prints the rewrite that sends the
command through \`run\`; otherwise it prints nothing. \`localagentbridge setup --hooks\` installs it.`;

interface HookEvent {
  readonly tool_name: string;
  readonly tool_input: { readonly command: string; readonly run_in_background?: boolean };
  readonly cwd: string;
  readonly permission_mode?: string;
}

interface Dialect {
  readonly shell: Shell;
  /** Whether a rewrite would take away a permission that the command has. */
  readonly wouldLosePermission: (event: HookEvent, words: ReadonlyArray<string>) => boolean;
  readonly decision: object;
}

const dialects = new Map<string | undefined, Dialect>(
  Object.entries<Dialect>({
    codex: {
      shell: process.platform === "win32" ? "powershell" : "posix",
      wouldLosePermission: ({ cwd }, words) => codexRuleMatches(cwd, words),
      // Codex ignores a rewrite without this, and skips no approval for it.
      decision: { permissionDecision: "allow" },
    },
    claude: {
      shell: "posix",
      wouldLosePermission: ({ cwd, permission_mode: mode }, words) => {
        // With nobody to ask, what is allowed was said in flags that a hook cannot see.
        const unattended = mode === "dontAsk" || process.env["CLAUDE_CODE_ENTRYPOINT"]?.startsWith("sdk");
        return mode !== "bypassPermissions" && (unattended || claudeAllows(cwd, words));
      },
      // Here `allow` would skip the user's prompt.
      decision: {},
    },
  }),
);

const answer = ({ shell, wouldLosePermission, decision }: Dialect, event: HookEvent) => {
  const { tool_input: input, cwd } = event;
  const words = event.tool_name === "Bash" && !input.run_in_background && simpleWords(input.command.trim(), shell);
  if (!words || !isTestOrBuild(words, () => packageScripts(cwd)) || wouldLosePermission(event, words)) return undefined;
  const command = throughRunner(input.command.trim(), [process.execPath, programPath("run")], shell);
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision, updatedInput: { ...input, command } } };
};

export const main = async ([agent]: ReadonlyArray<string>) => {
  const dialect = dialects.get(agent);
  if (!dialect) return console.log(HELP);
  try {
    const reply = answer(dialect, JSON.parse(await text(process.stdin)));
    if (reply) console.log(JSON.stringify(reply));
  } catch {
    // Silence leaves the command as it was: no fault of ours may block the agent's work.
  }
};
