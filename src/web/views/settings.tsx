import { useState } from "preact/hooks";
import type { DesktopPart, DesktopState, PreferenceChanges, Preferences } from "../../domain/dashboard/preferences.ts";
import { messageOf, write } from "../api.ts";
import { useNotifications } from "../browser.ts";
import { Segments, Setting, Switch } from "../controls.tsx";
import { Card, Notice } from "../parts.tsx";
import { useSaved } from "../server-state.ts";

function Quit() {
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

function DesktopSettings({ desktop, onChange }: { desktop: DesktopState | undefined; onChange: () => void }) {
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

type Toggle = { [Key in keyof Preferences]: Preferences[Key] extends boolean ? Key : never }[keyof Preferences];

export const savePreferences = (changes: PreferenceChanges) => write("PUT", "settings", changes);

const bound = (preferences: Preferences, key: Toggle, whenOn?: () => void) => ({
  on: preferences[key],
  save: (on: boolean) => {
    if (on) whenOn?.();
    return savePreferences({ [key]: on });
  },
});

const themes = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
] as const;

function DashboardSettings({ preferences }: { preferences: Preferences }) {
  const theme = useSaved(preferences.theme, (chosen) => savePreferences({ theme: chosen }));
  return (
    <Card title="Dashboard" class="settings">
      <Setting label="Theme" hint="For this page and the widget." error={theme.error}>
        {() => <Segments label="Theme" options={themes} value={theme.value} onChoose={theme.choose} />}
      </Setting>
      <Quit />
    </Card>
  );
}

function AutoHide({ seconds }: { seconds: number }) {
  const delay = useSaved(seconds, (autoHideSeconds) => savePreferences({ autoHideSeconds }));
  const change = (input: HTMLInputElement) => input.reportValidity() && delay.choose(input.valueAsNumber);
  return (
    <Setting label="Auto-hide delay" hint="Seconds until an unattended widget or popup hides." error={delay.error}>
      {(names) => (
        // Uncontrolled, so that a live update does not wipe out what is being typed.
        <input
          type="number"
          required
          min={1}
          max={3600}
          step="any"
          defaultValue={delay.value}
          onChange={(event) => change(event.currentTarget)}
          {...names}
        />
      )}
    </Setting>
  );
}

interface Props {
  preferences: Preferences;
  trayRunning: boolean;
}

const WidgetSettings = ({ preferences, trayRunning }: Props) => (
  <Card title="Widget" class="settings" aside={!trayRunning && <span class="hint">Needs the tray icon</span>}>
    <Switch label="Start in tray" hint="Open no window at start." {...bound(preferences, "startInTray")} />
    <Switch label="Keep open" hint="The widget stays until you close it." {...bound(preferences, "keepOpen")} />
    <Switch label="Always on top" hint="Above your other windows." {...bound(preferences, "alwaysOnTop")} />
    <AutoHide seconds={preferences.autoHideSeconds} />
  </Card>
);

function PopupSettings({ preferences, trayRunning }: Props) {
  const { allowed, ask } = useNotifications();
  const popup = (key: Toggle) => bound(preferences, key, trayRunning ? undefined : ask);
  const wanted = preferences.popupOnActivity || preferences.popupOnEscalation || preferences.popupOnFailure;
  const means = trayRunning
    ? "The widget appears, without taking the focus"
    : "As notifications, while this page is open";
  return (
    <Card title="Popups" class="settings" aside={<span class="hint">{means}</span>}>
      <Switch label="On activity" hint="Each new call." {...popup("popupOnActivity")} />
      <Switch label="On escalation" hint="A stronger model takes over." {...popup("popupOnEscalation")} />
      <Switch label="On failure" hint="No usable answer, no backend, or a crash." {...popup("popupOnFailure")} />
      {wanted && !trayRunning && !allowed && (
        <Notice tone="warn">
          No popup will show, because this browser does not allow notifications from this page. Allow them in its site
          settings, or turn on the tray icon.
        </Notice>
      )}
    </Card>
  );
}

interface SettingsProps {
  preferences: Preferences;
  desktop: DesktopState | undefined;
  onChange: () => void;
}

export function Settings({ preferences, desktop, onChange }: SettingsProps) {
  const trayRunning = desktop?.trayRunning ?? false;
  return (
    <div class="pair">
      <div class="stack">
        <DesktopSettings desktop={desktop} onChange={onChange} />
        <PopupSettings preferences={preferences} trayRunning={trayRunning} />
      </div>
      <div class="stack">
        <WidgetSettings preferences={preferences} trayRunning={trayRunning} />
        <DashboardSettings preferences={preferences} />
      </div>
    </div>
  );
}
