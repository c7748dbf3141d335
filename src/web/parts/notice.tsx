import type { ComponentChildren } from "preact";
import { Icon } from "./icon.tsx";

export const Notice = ({ tone, children }: { tone: "warn" | "bad"; children: ComponentChildren }) => (
  <div class={`notice ${tone}`} role="alert">
    <Icon name="alert" />
    <div>{children}</div>
  </div>
);

export const Failure = ({ error }: { error: string | null | undefined }) =>
  error ? <Notice tone="bad">{error}</Notice> : null;

export const Empty = ({ title, children }: { title: string; children: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    {children}
  </div>
);
