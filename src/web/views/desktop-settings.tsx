import { useState } from "preact/hooks";
import type { DesktopPart, DesktopState } from "../../domain/dashboard/preferences.ts";
import { messageOf, write } from "../api.ts";
import { Card } from "../parts/card.tsx";
import { Setting, Switch } from "../parts/setting.tsx";

export function Quit() {
  const [error, setError] = useState<string>();
  const quit = () => void write("POST", "quit").catch((cause: unknown) => setError(messageOf(cause)));
  return (
    <Setting label="Quit the dashboard" hint="Stops the collector and the tray too. Agents keep working." error={error}>
      {(names) => (
        <button onClick={quit} {...names}>
          Quit
        </button>
      )}
    </Setting>
  );
}

export function DesktopSettings({ desktop, onChange }: { desktop: DesktopState | undefined; onChange: () => void }) {
  const bound = (part: DesktopPart) => ({
    on: desktop?.installed[part] ?? false,
    save: (installed: boolean) => write("PUT", "desktop", { part, installed }).finally(onChange),
  });
  return (
    <Card title="Desktop" class="settings">
      <Switch
        label="Tray icon"
        hint="Downloads its native part, @webviewjs/webview, with npm."
        whileSaving="Working. This can take a minute."
        error={desktop?.trayProblem}
        {...bound("tray")}
      />
      <Switch
        label="Launcher"
        hint="Starts the dashboard from your applications, with no terminal."
        {...bound("launcher")}
      />
      <Switch label="Start at login" hint="Keeps Codex's usage collected all day." {...bound("login")} />
    </Card>
  );
}
