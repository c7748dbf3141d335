import {
  type AttemptRow,
  type CallRow,
  currentCall,
  type FirstOutputs,
  viewCalls,
} from "../../../src/domain/dashboard/calls.ts";
import { healthOf, type Live } from "../../../src/domain/dashboard/live.ts";
import { defaultPreferences, type PreferenceChanges } from "../../../src/domain/dashboard/preferences.ts";

export const NOW = 1_000_000;
export const DEAD_PID = 2;

export const call = (changes: Partial<CallRow> = {}): CallRow => ({
  id: "c1",
  taskId: "c1",
  kind: "task",
  at: NOW - 4000,
  tool: "analyze_code",
  status: "ok",
  reason: null,
  cap: "Light",
  model: "small",
  digest: "d",
  inputBytes: 9000,
  returnedBytes: 900,
  durationMs: 3000,
  cache: "miss",
  parentId: null,
  caller: "agent:claude-code",
  explanation: null,
  answerId: null,
  heldReview: null,
  heldStatus: "ok",
  countsFor: "small",
  ...changes,
});

export const attempt = (changes: Partial<AttemptRow> = {}): AttemptRow => ({
  id: "a1",
  taskId: "c1",
  callId: "c1",
  caller: "agent:claude-code",
  at: NOW - 4000,
  tool: "analyze_code",
  role: "coding",
  model: "small",
  digest: "d",
  strength: 1,
  why: "It is the only one.",
  status: "running",
  pid: 1,
  heartbeatAt: NOW,
  estimatedTokens: 80,
  promptTokens: null,
  outputTokens: null,
  loadMs: null,
  promptMs: null,
  generationMs: null,
  durationMs: null,
  ...changes,
});

export const view = (calls: CallRow[], attempts: AttemptRow[] = [], firstOutputs: FirstOutputs = new Map()) =>
  viewCalls(calls, attempts, { now: NOW, staleMs: 300_000, firstOutputs, isAlive: (pid) => pid !== DEAD_PID });

export function live(rows: CallRow[], attempts: AttemptRow[] = [], preferences: PreferenceChanges = {}): Live {
  const calls = view(rows, attempts);
  const settings = { ...defaultPreferences(10), ...preferences };
  const [current, config] = [currentCall(calls), { version: 0, problem: null, flag: "" }];
  return {
    revision: "1",
    health: healthOf(current),
    cap: "Medium",
    capIsChosen: true,
    config,
    current,
    calls,
    preferences: settings,
    problem: null,
  };
}
