// An agent runs this around every shell command, so Effect is loaded only when there is a digest to write.
import { text } from "node:stream/consumers";
import * as Long from "../../domain/hooks/long-results.ts";
import { type Shell, simpleWords } from "../../domain/hooks/shell-words.ts";
import { isTestOrBuild, throughRunner } from "../../domain/hooks/test-commands.ts";
import { POLICY } from "../../domain/setup/policy.ts";
import {
  claudeAllows,
  codexLimits,
  codexRuleMatches,
  geminiLimits,
  packageScripts,
} from "../../layers/hooks/agent-settings.ts";
import { programPath } from "../../layers/node/package-files.ts";

const HELP = `Usage: localagentbridge hook codex|claude|gemini|opencode

Reads an agent's hook event on stdin. It sends a plain test or build command through \`run\`, and answers a result that
the agent would cut with its digest. Otherwise it prints nothing. \`localagentbridge setup --hooks\` installs it.`;

/** The fields that any agent's event may have. An event of another shape throws, and gets no answer. */
type HookEvent = Long.ClaudeResult &
  Long.CodexResult &
  Long.GeminiResult &
  Long.OpenCodeResult & {
    readonly hook_event_name?: string;
    readonly tool_input: { readonly command: string; readonly run_in_background?: boolean };
    readonly cwd: string;
    readonly permission_mode?: string;
  };

interface Rewriting {
  /** The shell of each tool that runs commands. */
  readonly shells: Readonly<Record<string, Shell>>;
  /** Whether a rewrite would take away a permission that the command has. */
  wouldLosePermission(event: HookEvent, words: ReadonlyArray<string>): boolean | Promise<boolean>;
  readonly decision: object;
}

interface Dialect {
  readonly rewriting?: Rewriting;
  longResult(event: HookEvent): Long.LongResult | undefined;
}

const DIALECTS: Readonly<Record<string, Dialect>> = {
  codex: {
    rewriting: {
      shells: { Bash: process.platform === "win32" ? "powershell" : "posix" },
      wouldLosePermission: ({ cwd }, words) => codexRuleMatches(cwd, words),
      // Codex ignores a rewrite without this, and skips no approval for it.
      decision: { permissionDecision: "allow" },
    },
    longResult: (event) => Long.codexLongResult(event, codexLimits(event.cwd)),
  },
  claude: {
    rewriting: {
      shells: { Bash: "posix", PowerShell: "powershell" },
      wouldLosePermission: ({ cwd, permission_mode: mode }, words) => {
        // With nobody to ask, what is allowed was said in flags that a hook cannot see.
        const unattended = mode === "dontAsk" || process.env["CLAUDE_CODE_ENTRYPOINT"]?.startsWith("sdk");
        return mode !== "bypassPermissions" && (unattended || claudeAllows(cwd, words));
      },
      // Here `allow` would skip the user's prompt.
      decision: {},
    },
    longResult: Long.claudeLongResult,
  },
  gemini: { longResult: (event) => Long.geminiLongResult(event, geminiLimits(event.cwd)) },
  opencode: { longResult: Long.openCodeLongResult },
};

const beforeCommand = async (rewriting: Rewriting, event: HookEvent) => {
  const { tool_input: input, cwd } = event;
  const shell = rewriting.shells[event.tool_name];
  const words = shell && !input.run_in_background && simpleWords(input.command.trim(), shell);
  if (!words || !isTestOrBuild(words, () => packageScripts(cwd))) return undefined;
  if (await rewriting.wouldLosePermission(event, words)) return undefined;
  const command = throughRunner(input.command.trim(), [process.execPath, programPath("run"), "--digest"], shell);
  const updatedInput = { ...input, command };
  return { hookSpecificOutput: { hookEventName: "PreToolUse", ...rewriting.decision, updatedInput } };
};

const afterTool = async (dialect: Dialect, event: HookEvent) => {
  // One of our own replies is as long as the model asked for.
  const result = event.tool_name.includes("localagentbridge") ? undefined : dialect.longResult(event);
  return result && (await import("./hook/digest-result.ts")).replyWithDigest(result);
};

const answer = (dialect: Dialect, event: HookEvent) => {
  // A plugin has no instructions file, so its hook brings the policy.
  if (event.hook_event_name === "SessionStart")
    return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: POLICY } };
  if (event.tool_response !== undefined) return afterTool(dialect, event);
  return dialect.rewriting && beforeCommand(dialect.rewriting, event);
};

export const main = async ([agent = ""]: ReadonlyArray<string>) => {
  const dialect = Object.hasOwn(DIALECTS, agent) && DIALECTS[agent];
  if (!dialect) return console.log(HELP);
  try {
    const reply = await answer(dialect, JSON.parse(await text(process.stdin)));
    if (reply) console.log(JSON.stringify(reply));
  } catch {
    // Silence leaves the command or its result as it was: no fault of ours may block the agent's work.
  }
};
