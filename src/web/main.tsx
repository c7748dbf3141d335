import { render } from "preact";
import { signIn } from "./api.ts";
import { App } from "./app.tsx";

// A new link pasted over an old one changes only the fragment, which by itself loads nothing.
addEventListener("hashchange", () => location.reload());

void signIn().then(() => render(<App />, document.body));
