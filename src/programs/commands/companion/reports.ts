import { Console, Effect } from "effect";
import { Command, Flag } from "effect/cli";
import { type Report, shortId } from "../../../domain/companion/queue.ts";
import { Review } from "../../../domain/routing/vocabulary.ts";
import { cancel, decide, findReport, reconcile } from "../../companion/reports.ts";
import { createRun, finalize } from "../../companion/runs.ts";
import { config, json, report, optional } from "../support/cli.ts";
import { printReport, reportId as id, withCompanion } from "./action.ts";

const tell = ({ id, status, decision }: Report) => Console.log(`Report ${shortId(id)} is ${decision ?? status}.`);

const as = optional(Flag.Literals("as", ["delivered", "queued"]), "Your own finding, in place of Codex's record");
const outcome = Flag.Literals("outcome", Review.literals).pipe(Flag.withDescription("Your judgement of the report"));
const validation = optional(Flag.String("validation"), "How you checked it");
const run = optional(Flag.String("run"), "The run to close; by default this project's");

export const reportCommands = [
  Command.make("show", { id, config, json }, (flags) =>
    Effect.flatMap(findReport(flags.id), printReport(flags)).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("A report's exact text, and Codex's answer.")),

  Command.make("cancel", { id, config }, (flags) =>
    Effect.flatMap(cancel(flags.id), tell).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Take a report out of the queue and delete its text.")),

  Command.make("reconcile", { id, as, config, json }, (flags) =>
    Effect.flatMap(reconcile(flags.id, flags.as), printReport(flags)).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Settle an uncertain delivery by looking in Codex's record of the thread.")),

  Command.make("decide", { id, outcome, validation, config }, (flags) =>
    Effect.flatMap(decide(flags.id, flags.outcome, flags.validation), tell).pipe(withCompanion(flags)),
  ).pipe(Command.withDescription("Accept, correct or reject a delivered report. Routing learns from it.")),

  Command.make("create", { config, json }, (flags) =>
    createRun.pipe(
      Effect.flatMap((made) =>
        report(flags, made, ({ id, head }) => `Run ${shortId(id)} is pinned to ${shortId(head)}.`),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("Open a run: this project's reports are held back if its HEAD moves.")),

  Command.make("finalize", { run, config }, (flags) =>
    finalize(flags.run).pipe(
      Effect.flatMap((closed) =>
        Console.log(
          closed
            ? `Run ${shortId(closed.id)} is closed, and its texts are deleted.`
            : "The texts of the reports outside any run are deleted.",
        ),
      ),
      withCompanion(flags),
    ),
  ).pipe(Command.withDescription("Close a run whose reports are all decided or cancelled, and delete their texts.")),
] as const;
