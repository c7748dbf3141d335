import type { Connection } from "../hooks/use-live.ts";
import { Brand } from "../parts/brand.tsx";
import { Command } from "../parts/command.tsx";
import { Empty } from "../parts/notice.tsx";

/** Stands in for the page when it can get no data. */
export const Gate = ({ connection }: { connection: Connection }) => (
  <main class="gate">
    <Brand size={26} />
    <Empty title={connection === "refused" ? "This link has expired or is incomplete" : "The dashboard has stopped"}>
      <p>Each start of the dashboard has a link of its own. To open the current one, run:</p>
      <Command line="localagentbridge dashboard" />
    </Empty>
  </main>
);
