import { mainOf } from "./support/cli.ts";
import { dashboardCommand } from "./dashboard.ts";

export const main = mainOf(dashboardCommand("widget", "Start the dashboard and open its compact widget"));
