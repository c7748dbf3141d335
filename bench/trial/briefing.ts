// All that the agent is told. Both sides get the same words, but for the product's own and the way to call it.
import { join } from "node:path";
import type { Run } from "./record.ts";

export const commandOf = (run: Run) => join(run.workspace, "trial");

export function briefing(run: Run) {
  const trial = commandOf(run);
  const first = run.tasks[0]?.id;
  const call = run.product ? `\n  ${trial} call KEY TOOL 'JSON'   call an MCP tool with these arguments` : "";
  const tools = run.product
    ? `\n# The MCP server "localagentbridge", and the user's AGENTS.md\n\n${run.product.presence}\n`
    : "";
  return `You are a coding agent. Each task below is a separate request from a user, in a project folder of its own.
Work as you normally would: get the answer right, from the material, without wasting steps or output. Change no source.

Take every step through this command. It runs in the task's folder.

  ${trial} sh KEY 'COMMAND'       run a bash command (output over 40,000 bytes loses its middle)${call}
  ${trial} answer KEY 'TEXT'      give your final answer to the user, complete but brief
  ${trial} again TASK             print the task's last reply and key again, if you lost them (free)
  ${trial} finish                 when every task is answered

- A task's first KEY is its id, such as ${first}. Each reply gives the key for the next step or the answer. Read the reply
  before you use its key, and never pass a key on by script.
- You may step several different tasks in one go. Leave out the last argument to give it on stdin (<<'EOF').
- If your own tool cuts a reply short because you stepped several tasks at once, read it whole with \`again\` first.
- Stay in the task's folder, with scratch files in $TMPDIR. Use no network, and nothing that another task showed you.
${tools}
# Tasks

${run.tasks.map(({ id, prompt }) => `${id}: ${prompt}`).join("\n")}`;
}

/** Asked only after the last answer, so that the question cannot steer the steps. */
export const askForNotes = (run: Run, ids: readonly string[]) =>
  `Before you finish: you had replies from localagentbridge in ${ids.join(", ")}.
For each of these tasks, say what the replies lacked, what in them was of no use, and why you called again if you did.
Write "nothing" if all was well. If you chose not to use it for another task, you may say why in the same way.

  ${commandOf(run)} note TASK 'TEXT'

Then run finish again.`;
