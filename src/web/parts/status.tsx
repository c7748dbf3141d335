import type { Health } from "../../domain/dashboard/live.ts";
import type { Connection } from "../hooks/use-live.ts";
import { Badge } from "./badge.tsx";

const looks = {
  idle: ["quiet", "pause", "Idle"],
  busy: ["busy", "pulse", "Working"],
  failed: ["bad", "alert", "Failed"],
  offline: ["warn", "cross", "Offline"],
} as const;

export function Status({ health, connection }: { health: Health; connection: Connection }) {
  const [tone, icon, label] = looks[connection === "live" ? health : "offline"];
  return (
    <span role="status">
      <Badge tone={tone} icon={icon}>
        {label}
      </Badge>
    </span>
  );
}
